import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.text.passages.outline import outline_of
from nightcrawl.text.passages.query import read_query
from nightcrawl.text.passages.ranking import Ranking, may_fit
from nightcrawl.text.passages.select import OMISSION, condense, excerpt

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
def test_the_excerpt_holds_the_passage_that_fits(query):
    assert FACT in excerpt(among(FILLER * 6, FACT), query)


@pytest.mark.parametrize(
    "query", ["青云 导出格式", "青云平台支持哪些导出格式？", "能导出吗", "青云能不能导出parquet文件"]
)
def test_unsegmented_chinese_finds_its_passage(query):
    assert CHINESE_FACT in excerpt(among(CHINESE_FILLER * 20, CHINESE_FACT), query)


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
        (among(CHINESE_FILLER), "青云科技导出格式"),
        (among(CHINESE_FILLER), "青云科技是否支持导出数据？"),
        (among(FILLER), "Does Acme require arbitration?"),
        (among(FILLER, "## Retention periods", "## Other matters"), "retention period unit"),
        (f"{among(FILLER)}\n\n## Retention periods", "retention period"),
        ("", "export"),
    ],
)
def test_a_page_that_does_not_speak_of_the_query_has_no_excerpt(text, query):
    assert excerpt(text, query) is None


def test_the_subject_need_not_be_repeated_in_the_passage():
    assert "$5" in excerpt(among(f"{FILLER} " * 6, "Prices start at $5 a month."), "Acme pricing")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("arbitration clause", "You agree to arbitrate every claim against us."),
        ("minimum age", "You must be 18 years of age or older."),
        ("data retention period", "We retain your files for thirty days."),
        ("SOC2", "An auditor issues our SOC 2 report each year."),
        ("SOC 2", "An auditor issues our SOC2 report each year."),
        ("Societe Boreale", "Société Boréale opened a depot in Liège."),
        ("数据导出", "本服務可將數據導出為表格。"),
        ("數據導出", "本服务可将数据导出为表格。"),
        ("最低年龄", "您必須年滿十八周歲方可註冊。"),
        ("team price", "| Plan | Price |\n|---|---|\n| Team | $35 |"),
    ],
)
def test_a_page_may_say_it_in_another_form(query, said):
    assert said in excerpt(among(FILLER * 3, said), query)


@pytest.mark.parametrize("name", ["Better Stack", None])
@pytest.mark.parametrize("topic", ["minimum age", "arbitration", "data retention period"])
def test_the_vendors_name_makes_no_passage_fit(topic, name):
    text = among(FILLER.replace("Acme", "Better Stack"), "Better Stack, Inc.", "Better Stack has a trial period.")
    assert excerpt(text, f"Better Stack {topic}", name=name) is None


@pytest.mark.parametrize(("topic", "is_there"), [("parquet export", True), ("arbitration", False)])
def test_a_row_that_gives_the_topic_beside_a_vendors_name_is_what_is_looked_for(topic, is_there):
    text = "# Borealis terms\n\nBorealis, Inc. (Borealis) runs this service.\n\n" + among(FILLER, FACT)
    found = excerpt(text, f"Borealis {topic}", name=topic)
    assert FACT in found if is_there else found is None


def test_a_contents_list_does_not_make_the_vendors_heading_a_row_of_its_own():
    text = (
        "# Better Stack terms\n\nBetter Stack runs this service.\n\n1. [Parquet export](#a)\n2. [Fees](#b)\n"
        f"3. [Notice](#c)\n\n# Field notes\n\n{among(FILLER, FACT)}"
    )
    assert FACT in excerpt(text, "Better Stack Parquet export", name="Better Stack")


@pytest.mark.parametrize("name", ["Parquet", "Can records be exported as Parquet?"])
def test_a_name_that_is_itself_the_topic_stays_in_the_query(name):
    assert read_query(name, name=name).names == ()
    assert FACT in excerpt(among(FILLER, FACT), name, name=name)
    assert excerpt(among(FILLER), name, name=name) is None


def test_the_question_finds_what_the_query_does_not():
    text = among(FILLER, "Backups are erased after ninety days.")
    assert excerpt(text, "Acme terms", name="Acme") is None
    assert "ninety days" in excerpt(text, "Acme terms", question="When are backups erased?", name="Acme")


@pytest.mark.parametrize("heading", ["### Retention periods", "5. RETENTION PERIODS", "**Retention periods**"])
@pytest.mark.parametrize(
    "contents",
    [
        "1. [Retention periods](#a)\n2. [Fees](#b)",
        "Contents\n\nRetention periods\n\nFees\n\nDisputes",
        "Retention periods ........ 4\nFees ........ 5",
        "Home | Retention periods | Fees | Contact",
    ],
)
def test_a_heading_leads_to_its_section_and_a_contents_list_is_passed_over(contents, heading):
    section = f"{heading}\n\nBackups go after ninety days."
    assert excerpt(f"{contents}\n\n{among(FILLER, section)}", "retention period").startswith(section)


def test_an_excerpt_runs_on_to_the_end_of_its_section_and_no_further():
    section = f"{FACT}\n\nEach file is signed."
    assert excerpt(among(FILLER, section, "## The garden"), "Parquet export") == section


def test_prose_is_preferred_to_a_menu():
    text = "Acme\n\nParquet export\n\nExport\n\n# About\n\n" + among(FILLER, FACT)
    assert excerpt(text, "Acme Parquet export").startswith(FACT)


def test_a_heading_comes_with_the_paragraph_under_it():
    section = "## Parquet export\n\nIt runs nightly, and is free of charge."
    assert excerpt(among(FILLER, section), "Parquet export").startswith(section)


def test_a_page_without_line_breaks_is_cut_at_sentences():
    found = excerpt(" ".join([FILLER] * 2500 + [FACT] + [FILLER] * 2500), "Parquet export")
    assert FACT in found and len(found) <= 1000
    assert found.startswith(("Acme", "Its")) and found.endswith(".")


def test_text_that_grows_when_folded_does_not_shift_the_passage():
    assert FACT in excerpt(among("ﬃ ß ㎏… " * 40 + ".", FACT), "ＰＡＲＱＵＥＴ")


def test_a_page_that_fits_is_not_condensed():
    assert condense(FILLER, "Parquet?", len(FILLER)) == FILLER


def test_condensing_keeps_the_best_passages_in_page_order():
    weaker = "An export may take an hour."
    text = among(FILLER, weaker, "## The garden", *[FILLER] * 12, FACT, "## The river")
    assert condense(text, "Is there a Parquet export?", 120) == weaker + OMISSION + FACT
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


WORDS = st.sampled_from(
    ["Acme", "party", "kept", "backups", "fee", "data", "18 years old", "青云", "导出", "价格", "."]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(WORDS, max_size=8).map(" ".join), st.lists(WORDS | st.just("age keep price?"), max_size=4).map(" ".join)
)
def test_the_quick_test_passes_over_no_page_that_has_a_fitting_passage(text, query):
    page, wanted = outline_of(text, 1000), read_query(query)
    assert may_fit(text, wanted) or not any(map(Ranking(page, wanted).fits, page.passages))


def test_a_page_with_no_word_of_the_query_is_not_divided(monkeypatch):
    monkeypatch.setattr("nightcrawl.text.passages.select.outline_of", None)
    assert excerpt(among(FILLER), "Acme Parquet export", name="Acme") is None
