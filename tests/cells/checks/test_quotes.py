import pytest

from nightcrawl.cells.checks.quotes import Quoted, find_quote, is_trivial
from nightcrawl_db.enums import Reason


@pytest.mark.parametrize(
    ("page", "quote"),
    [
        ("Acme keeps back\u00adups for\n30\u00a0days.\u200b It rains.", "Acme keeps backups for 30 days. It"),
        ("Acme keeps backups for 30 days.", "  keeps   backups\tfor 30 days "),
        ("Acme’s built‑in “export” — all of it – works…", 'Acme\'s built-in "export" -- all of it - works...'),
        ("Acme's built-in exporter works", "Acme’s built‑in exporter works"),
        ("Exports are free—always and everywhere", "Exports are free"),
        ("Exports are free - always and everywhere", "Exports are free"),
        ("The Socie\u0301te\u0301 keeps ﬁles", "The Société keeps files"),
        ("The plan costs $ 49 / month .", "The plan costs $49/month."),
        ("The plan costs $10, billed monthly.", "The plan costs $10"),
        ("The plan costs $1000. The plan costs $10.", "The plan costs $10"),
        ("Backups last **30 days** in `cold` _storage_.", "Backups last 30 days in cold storage."),
        ("Read the [refund terms](https://a.example/x_(y)) first.", "Read the refund terms first."),
        ("Read the [refund terms](/terms) first.", "Read the [refund terms](/terms) first."),
        ("Backups last a month.\n\nLogs last a year.", "Backups last a month. Logs last a year."),
        ("## Team plan\n\n$49\n\nper month", "Team plan\n$49\nper month"),
        ("| Plan | Price |\n| Team plan | $49 monthly |", "Team plan | $49 monthly"),
        ("Free tier: no\nBackups last 30 days", "Backups last 30 days"),
        ("> Backups are kept\n> for\u200c 30 days.\u202c", "Backups are kept for 30 days."),
        ("## Team plan\nIt costs $49", "## Team plan\nIt costs $49"),
        ("The plan costs $10/month.Logs are extra", "The plan costs $10/month."),
        ("✔️Backups last 30 days", "Backups last 30 days"),
        ("企业版支持导出 Parquet 格式。", "企业版支持导出Parquet格式。"),
        ("企业版支持导出 Parquet 格式。", "企业版支持导出"),
        ("砚舟科技支持导出全部记录。", "支持导出全部记录"),
        ("备份保留三十天，到期（自动）删\n除。", "备份保留三十天,到期(自动)删除."),
        ("ระบบส่งออกข้อมูลได้ทุกวัน\n", "ระบบส่งออกข้อมูลได้ทุกวัน"),
    ],
)
def test_a_quote_stands_where_a_reader_would_find_it(page, quote):
    assert isinstance(find_quote(quote, page), Quoted)


@pytest.mark.parametrize(
    ("page", "quote"),
    [
        ("Acme keeps backups for 30 days.", "Acme keeps backups for 90 days."),
        ("Acme keeps backups for 30 days.", "acme keeps backups for 30 days."),
        ("Acme keeps backups for 30 days.", "Acme keeps ... for 30 days."),
        ("Acme keeps backups for 30 days.", "Acme keeps [backups](https://b.example/) for 30 days."),
        ("The limit is 10² requests a day", "The limit is 102 requests a day"),
        ("The limit is 5*3 requests a day", "The limit is 53 requests a day"),
        ("| Seats included | 10 | 20 |", "Seats included 1020"),
        ("企业版支持导出", "企业版不支持导出"),
    ],
)
def test_other_words_are_not_on_the_page(page, quote):
    assert find_quote(quote, page) is Reason.ABSENT_QUOTE


@pytest.mark.parametrize(
    "marked",
    [
        *(
            f"«The plan costs $10»{rest}"
            for rest in ("00", ".99", ",000", " 000", "k", " million", "½", "–20", "**00**")
        ),
        "«The discount is 10»%",
        "«Backups are kept for thirty»-five days",
        "«Backups are kept for one hundred» and twenty days",
        "«The audit ended on 4 March» 2026",
        "1,«500 seats are included»",
        "It is -«5 degrees in the vault»",
        "Customers are un«able to export records»",
        "Customers are un**«able** to export records»",
        "Customers are un\u200d«able to export records»",
        "Customers are un-\n«able to export records»",
        "Customers are not\n«able to export records»",
        "No «refunds are given to anyone»",
        "«Support is open 24»/7",
        "«Data is hosted at acme.example».org",
        "Fees are non-«refundable within a month»",
        "Customers are not «able to export records»",
        "Customers can't «export their own records»",
        "«Paying customers can»'t export",
        "«Paying customers can»not export",
        "«The client is written in C»++",
        "企业版不«支持导出全部记录»",
        "企业版无法«导出全部的记录»",
        "«备份数据保留三十»五天",
        "«企业版每年收费10»万元",
    ],
)
def test_a_quote_may_not_cut_a_word_or_a_number_or_drop_its_not(marked):
    quote = marked[marked.index("«") + 1 : marked.index("»")]
    assert find_quote(quote, marked.replace("«", "").replace("»", "")) is Reason.CUT_QUOTE


@pytest.mark.parametrize(
    ("page", "quote"),
    [
        ("Exports are not able to run", "Exports are notable to run"),
        ("Seats in each plan: 10 20", "Seats in each plan: 1020"),
        ("Seats in each plan: 10\n\n20", "Seats in each plan: 1020"),
        ("The price rose to 10. 5 users left", "The price rose to 10.5 users left"),
        ("Seats in each plan: 10, 200", "Seats in each plan: 10,200"),
        ("Lowest setting:\n- 5 degrees", "Lowest setting: -5 degrees"),
        ("Backups last 30[1](#note) days", "Backups last 301 days"),
        ("The free plan includes\n\nParquet export is extra", "The free plan includes Parquet export"),
        ("## Free plan\nParquet export is extra", "Free plan Parquet export"),
        ("免费版\n\n支持导出全部记录", "免费版支持导出全部记录"),
        ("免费版 支持导出全部记录", "免费版支持导出全部记录"),
        ("每月价格为10，200人起售", "每月价格为10,200人起售"),
    ],
)
def test_a_quote_may_not_join_what_the_page_keeps_apart(page, quote):
    assert find_quote(quote, page) is Reason.JOINED_QUOTE


@pytest.mark.parametrize(
    "quote",
    ["", " \n", "\u200b" * 40, ".", "Acme", "30 days", "export Avro", "导出", "| --- | --- |", "so it is what it is"],
)
def test_a_blank_or_trivial_quote_supports_nothing_though_it_is_on_the_page(quote):
    assert is_trivial(quote)


@pytest.mark.parametrize(
    "marked",
    [
        "It rains. [We do not currently «support single sign-on for teams».] It snows.",
        "It rains. [Backups «last a month. Logs» last a year.] It snows.",
        "[We do not offer, on any of the plans that we sell,\n«Parquet export for teams».] It snows.",
        "[We do not offer, on any plan,\n\nany «Parquet export for teams».]\n\nIt snows.",
        "Free tier: no\n[«Backups last» 30 days]\nLogs last a year",
        "| Plan | Days |\n|---|---|\n[| «Team plan» | 30. Or more |]\n| Free | 7 |",
        "- [It is not in «the Team plan»]\n- Logs",
        "砚舟科技位于上海。[«全部记录都导出»不了。]备份保留三十天。",
        "The Socie\u0301te\u0301’s ﬁles… are **here**\u200b. [They are «kept for a month».] It snows.",
        "We never «keep your backups». [We «keep your backups»]",
    ],
)
def test_the_quote_becomes_its_whole_sentences_or_rows(marked):
    page, quote = marked.translate(dict.fromkeys(map(ord, "[]«»"))), marked.split("«")[1].split("»")[0]
    whole = marked.split("[")[1].split("]")[0].translate(dict.fromkeys(map(ord, "«»")))
    found = find_quote(quote, page)
    assert found.text == whole and page.startswith(whole, found.start)


def test_links_before_a_quote_do_not_move_its_sentence():
    links = "See [the terms. All of them](https://a.example/a/long/address/of/terms) first. " * 50
    sentence = "Read the [refund terms](/terms) before you pay."
    assert find_quote("the refund terms before", f"{links}{sentence} It snows.").text == sentence
