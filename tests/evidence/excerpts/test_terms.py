import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.evidence.excerpts.terms import fold, index_terms, occurrences, query_terms, search_terms


@pytest.mark.parametrize(
    "forms",
    [
        "export Exports exported exporting ＥＸＰＯＲＴ",
        "price prices priced pricing",
        "policy policies",
        "use uses used using",
        "stop stopped stopping",
        "migrate migration migrations migrating",
        "box boxes",
        "status statuses",
        "API APIs",
        "Straße STRASSE",
    ],
)
def test_forms_of_one_word_are_one_term_and_each_is_found(forms):
    (term,) = set(index_terms(forms))
    assert len(list(occurrences(term, fold(forms)))) == len(forms.split())


def test_different_words_stay_apart():
    words = "plan plane not note new news rat rate"
    assert len(set(index_terms(words))) == len(words.split())
    assert list(occurrences("port", "export portal")) == []


def test_chinese_becomes_overlapping_pairs_and_a_lone_character_stays():
    assert index_terms("导出为CSV，表 v2_1") == ["导出", "出为", "csv", "表", "v2", "1"]


def test_a_search_drops_stop_words_unless_nothing_else_is_left():
    assert search_terms("the export of the exports") == ["export"]
    assert search_terms("to be or not to be") == ["to", "be", "or", "not"]
    assert search_terms("青云的价格是多少") == ["青云", "价格"]
    assert search_terms("什么") == ["什么"]


def test_operators_are_no_part_of_a_query():
    query = 'e-mail "data lake" site:a.example OR site:b.example -site:c.example -ad -"p q" lang:zh,en after:2026-01-02'
    assert query_terms(query) == ["e", "mail", "data", "lake"]
    assert query_terms("what is the 是什么 before:2026-01-01") == []


def test_a_chinese_stop_word_inside_a_real_word_is_kept():
    assert query_terms("在线 性能 目的 在") == ["在线", "性能", "目的"]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("aeiydgns 导出的吗İ_・\0", max_size=200) | st.just("x" * 200))
def test_terms_are_short_plain_and_findable_in_their_own_text(text):
    terms = index_terms(text)
    assert all(term.isalnum() and len(term) <= 64 for term in terms)
    assert all(list(occurrences(term, fold(text))) for term in terms)
    assert set(search_terms(text)) <= set(terms)
