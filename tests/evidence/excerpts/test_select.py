import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.evidence.excerpts.select import OMISSION, condense, excerpt

FILLER = "Acme was founded beside a river. Its staff meet on Mondays, and the garden is open to all of them."
FACT = "Acme exports customer records as Parquet and CSV, up to ten gigabytes a file."
CHINESE_FILLER = "青云科技成立于河边。员工每周一开会，花园向所有人开放。"
CHINESE_FACT = "青云平台支持将客户记录导出为 Parquet 和 CSV 格式，单个文件最大十吉字节。"


def among(filler, *paragraphs):
    return "\n\n".join([filler] * 3 + list(paragraphs) + [filler] * 3)


@pytest.mark.parametrize(
    "query",
    [
        "Acme Parquet export",
        "parquet",
        "Can I export my records from Acme, and in which formats?",
        "What is the maximum file size for exports?",
        'exporting "parquet" site:acme.example -garden',
    ],
)
def test_the_passage_that_fits_is_given_verbatim(query):
    assert excerpt(among(FILLER, FACT), query) == FACT


@pytest.mark.parametrize(
    "query", ["青云 导出格式", "青云平台支持哪些导出格式？", "能导出吗", "青云能不能导出parquet文件"]
)
def test_unsegmented_chinese_finds_its_passage(query):
    assert excerpt(among(CHINESE_FILLER, CHINESE_FACT), query) == CHINESE_FACT


@pytest.mark.parametrize(
    ("text", "query"),
    [
        (FILLER, "Acme Parquet export"),
        (FILLER, "the zebra"),
        (FILLER, "what is it"),
        (FILLER, "zebra -garden site:river"),
        ("Acme Cloud was founded beside a river.", "Acme Cloud Parquet export"),
        (among(FILLER, "The law restricts the export of timber."), "Acme Parquet export"),
        (among(FILLER, "Home\n\nPricing\n\nJobs", "# About"), "Acme pricing"),
        (CHINESE_FILLER, "青云 导出格式"),
        (CHINESE_FILLER, "青云科技的导出格式是什么"),
        ("", "export"),
    ],
)
def test_a_page_that_does_not_speak_of_the_query_has_no_excerpt(text, query):
    assert excerpt(text, query) is None


def test_the_subject_need_not_be_repeated_in_the_passage():
    assert excerpt(among(FILLER, "Prices start at $5 a month."), "Acme pricing") == "Prices start at $5 a month."


def test_prose_is_preferred_to_a_menu():
    text = "Acme\n\nParquet export\n\nExport\n\n# About\n\n" + among(FILLER, FACT)
    assert excerpt(text, "Acme Parquet export") == FACT


def test_a_heading_comes_with_the_paragraph_under_it():
    section = "## Parquet export\n\nIt runs nightly, and is free of charge."
    assert excerpt(among(FILLER, section), "Parquet export") == section


def test_a_page_without_line_breaks_is_cut_at_sentences():
    found = excerpt(" ".join([FILLER] * 2500 + [FACT] + [FILLER] * 2500), "Parquet export")
    assert FACT in found and len(found) <= 1000
    assert found.startswith(("Acme", "Its")) and found.endswith(".")


def test_text_that_grows_when_folded_does_not_shift_the_passage():
    assert excerpt(among("ﬃ ß ㎏… " * 40 + ".", FACT), "ＰＡＲＱＵＥＴ") == FACT


def test_a_page_that_fits_is_not_condensed():
    assert condense(FILLER, "Parquet?", len(FILLER)) == FILLER


def test_condensing_keeps_the_best_passages_in_page_order():
    weaker = "An export may take an hour."
    text = among(FILLER, weaker, FILLER, FACT)
    assert condense(text, "Is there a Parquet export?", 200) == weaker + OMISSION + FACT
    assert condense(text, "Is there a Parquet export?", 100) == FACT


def test_condensing_keeps_the_opening_when_nothing_fits():
    assert condense(among(FILLER), "zebra", 110) == FILLER


PIECES = st.sampled_from(["export ", "Parquet", ". ", "。", "\n", "\n\n", " ", "导出", "# ", "ß", "x" * 400, " " * 600])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(PIECES, max_size=40).map("".join), st.sampled_from(["export", "导出 parquet", ""]), st.integers(0, 1500)
)
def test_whatever_is_returned_is_the_pages_own_and_within_its_limit(text, query, limit):
    found = excerpt(text, query)
    assert found is None or (found in text and 0 < len(found) <= 1000)
    condensed = condense(text, query, limit)
    assert len(condensed) <= limit
    assert all(piece in text for piece in condensed.split(OMISSION))


def test_a_page_of_mostly_blank_lines_gives_its_one_passage():
    assert excerpt("\n " * 100_000 + FACT + "\n " * 100_000, "Parquet export") == FACT
