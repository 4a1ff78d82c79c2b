import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.text.folding import fold, normalize
from nightcrawl.text.operators import quoted_and_excluded
from nightcrawl.text.passages.query import read_words
from nightcrawl.text.terms import index_terms, query_terms


@pytest.mark.parametrize(
    "forms",
    [
        "export Exports exported exporting ＥＸＰＯＲＴ",
        "price prices priced pricing",
        "policy policies",
        "arbitrate arbitration arbitrator",
        "retain retained retention",
        "organise organize organisation",
        "status statuses",
        "API APIs",
        "Straße STRASSE",
        "Société Societe Socie\u0301te\u0301",
        "Łódź Lodz",
        "1,600 1600",
        "數據 数据",
    ],
)
def test_forms_of_one_word_are_one_term(forms):
    terms = index_terms(forms)
    assert (len(terms), len(set(terms))) == (len(forms.split()), 1)


def test_different_words_stay_apart():
    words = "plan plane not note new news rat rate governing government"
    assert len(set(index_terms(words))) == len(words.split())


def test_chinese_becomes_overlapping_pairs_and_a_lone_character_stays():
    assert index_terms("导出为CSV，表 SOC2") == ["导出", "出为", "csv", "表", "soc", "2"]


def test_a_search_drops_stop_words_unless_nothing_else_is_left():
    def sought(text):
        return list(dict.fromkeys(form.strip() for word in read_words(text).words for form in word.forms))

    assert sought("the export of the exports") == ["export"]
    assert sought("to be or not to be") == ["to", "be", "or", "not"]
    assert sought("青云的价格是多少") == ["青云", "价格"]
    assert sought("什么") == ["什么"]


def test_operators_are_no_part_of_a_query():
    query = 'e-mail "data lake" site:a.example -site:c.example -ad -"p q" lang:zh,en after:2026-01-02'
    assert query_terms(query) == ["e", "mail", "data", "lake"]
    assert quoted_and_excluded(query) == (["data lake"], ["ad", '"p q"'])
    assert quoted_and_excluded('"data lake" OR "warehouse"') == ([], [])
    assert query_terms("what is the 是什么 before:2026-01-01") == []


def test_a_chinese_stop_word_inside_a_real_word_is_kept():
    assert query_terms("在线 性能 目的 在") == ["在线", "性能", "目的"]


def test_a_pile_of_accents_is_never_sorted_whole(monkeypatch):
    """Sorting it takes quadratic time."""
    lengths, whole = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or whole(form, text))
    text = "café a" + "\u0316\u0301" * 5000 + " か" + "\u3099" * 5000
    assert fold(text).startswith("cafe a が") and normalize("NFKD", text).startswith("cafe\u0301")
    assert 0 < max(lengths) <= 256


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("aeiydgns 导出的吗İ_・\0", max_size=200) | st.just("x" * 200))
def test_terms_are_short_and_plain_and_a_text_has_those_that_it_asks_for(text):
    terms = index_terms(text)
    assert all(term.isalnum() and len(term) <= 64 for term in terms)
    assert {term for word in read_words(text).words for form in word.forms for term in form.split()} <= set(terms)
