import re
from dataclasses import replace
from pathlib import Path

import pytest

from nightcrawl.output.delivery import Delivered
from nightcrawl.output.diff import format_diff
from nightcrawl.sandbox import failure, found, page, prose
from nightcrawl.watch.diff import first_news, read_news
from nightcrawl_db.enums import RunState, Stop
from stage import WALL

pytestmark = pytest.mark.on("sqlite")

RESUME = "nightcrawl resume vendors@2"
ROWS = [{"site": f"{name.lower()}.example", "vendor": name} for name in ("Aster", "Borealis", "Tern")]
VENDORS = {"rows": ROWS, "urls": ["https://{site}/pricing"]}


@pytest.fixture
def tonight(night, sandbox, inbox):
    """Runs the job with these last lines on its pages, and gives what was sent for it."""

    def run(*lines, keys=VENDORS, title="Pricing", **ending):
        said = dict(zip((row["site"] for row in keys["rows"]), lines, strict=True))

        def fetch(call):
            line = said[call.target.split("/")[2]]
            return failure(404) if line is None else page(f"{prose('p')}\n\n{line}", title)

        sandbox.fetch = fetch
        night.run("vendors", **keys)
        return tell(**ending)

    def tell(notifier=None, delivered=Delivered(), **status_changes):  # noqa: B008
        inbox.notes.clear()
        with night.reading("vendors") as (tx, stored, status):
            ended = (
                stored,
                replace(status, **status_changes),
                read_news(tx, stored) or first_news(tx, stored),
                delivered,
                RESUME,
            )
        assert (notifier or inbox.notifier()).ending(*ended).warnings == []
        return inbox.notes[0] if inbox.notes else None

    run.tell = tell
    return run


def test_the_title_says_what_happened_and_the_body_names_the_row_the_page_and_the_words(tonight):
    first = tonight("Be kind.", "Team costs $20.", "Hello.", delivered=Delivered(written=(Path("watch.csv"),)))
    assert first["title"] == "vendors@1 finished" and "watch.csv" in first["message"]
    note = tonight("Be kind, and never resell what you find here.", "Team costs $35.", None)
    assert (note["title"], note["type"]) == ("vendors: 1 price changed, 1 other page changed, 1 page lost", "success")
    *items, figures = note["message"].split("\n\n")
    assert [item.splitlines() for item in items] == [
        ["Changed: Borealis · Pricing", "- Team costs [$20 → $35].", "https://borealis.example/pricing"],
        ["Lost: Tern · Pricing", "- the service could not get it", "https://tern.example/pricing"],
        [
            "Changed: Aster · Pricing",
            "- Be kind[added: , and never resell what you find here].",
            "https://aster.example/pricing",
        ],
    ]
    assert "vendors@2, compared with vendors@1" in figures and "2 of 3" in figures and "USD" in figures


def test_a_quiet_night_says_so_or_says_nothing_but_trouble_always_speaks(tonight):
    tonight("a", "b", "c")
    assert tonight("*a*", "b", "c")["title"] == "vendors: no news"
    assert tonight("a", "b", "c", keys=VENDORS | {"watch": {"notify": "changes"}}) is None
    poor = tonight.tell(under_min_coverage=True)
    assert "min_coverage" in poor["title"] and poor["type"] == "failure"
    unwritten = tonight.tell(delivered=Delivered(failures=("a.csv cannot be written.",), notices=("b is cut.",)))
    assert (unwritten["title"], unwritten["type"]) == ("vendors@3 finished; 1 output failed", "failure")
    assert "a.csv cannot be written." in unwritten["message"] and "b is cut." in unwritten["message"]
    for reason in Stop:
        note = tonight.tell(state=RunState.STOPPED, reason=reason, detail="The cause, and its fix.")
        assert reason in note["title"] and note["message"].startswith("The cause") and RESUME in note["message"]
        assert note["type"] == ("warning" if reason in (Stop.DEADLINE, Stop.BUDGET, Stop.INTERRUPTED) else "failure")


def test_a_lost_page_is_news_once_and_so_is_its_return(tonight):
    keys = VENDORS | {"watch": {"notify": "changes"}}
    notes = [tonight("a", "b", last, keys=keys) for last in ("c", None, None, "c", "c")]
    titles = [note and note["title"] for note in notes]
    assert titles == ["vendors@1 finished", "vendors: 1 page lost", None, "vendors: 1 page back", None]


def test_much_news_fits_the_service_with_the_price_first_and_the_rest_counted(tonight, inbox):
    keys = VENDORS | {"rows": [{"site": f"s{n}.example", "vendor": f"Vendor {n}"} for n in range(30)]}
    tonight(*["Terms."] * 29, "Team costs $20.", keys=keys)
    tonight(*[f"Terms. {prose('more', 2)}"] * 29, "Team costs $35.", keys=keys)
    text = tonight.tell(inbox.posing_as("discord://1234567890/abcdef"))["content"]
    shown = text.count("Changed:")
    assert len(text) <= 2000 and shown > 3 and text.index("$35") < text.index("Added")
    assert f"And {30 - shown} more. To see them: nightcrawl diff vendors@2" in text


def test_web_text_mentions_nobody_and_holds_no_markup(tonight):
    tonight("a", "b", "c")
    hostile = "@everyone x@here <!channel> <@U1> [pay](now please) ||s|| &lt;!here&gt; or help@a.example"
    body = tonight(hostile, "b", "https://me:hush@a.example/x", title="**@all** [a](https://b.example)\nLost: x")[
        "message"
    ]
    for mark in ("@everyone", "@here", "@all", "<", ">", "](", "||", "**", "&lt;", "\nLost", "hush"):
        assert mark not in body
    assert "help@a.example" in body


def test_a_chinese_job_gets_its_news_in_chinese(tonight, sandbox):
    sandbox.search = lambda call: found("https://a.example/")
    keys = {"rows": [{"site": "a.example", "厂商": "砚舟科技"}], "queries": ["{厂商} 价格"]}
    tonight("团队版每月99元。", keys=keys)
    note = tonight("团队版每月199元。", keys=keys)
    assert note["title"] == "vendors：1 处价格有变化"
    assert note["message"].startswith("有变化：砚舟科技 · Pricing\n- 团队版每月【99 → 199】元。")


def test_the_manuals_job_gives_the_diff_and_the_message_that_it_shows(night, sandbox, inbox, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/watch.md").read_text(encoding="utf-8")
    job, diff, message = re.findall(r"```(?:yaml|console)\n(.*?)\n```", manual, re.DOTALL)
    (night.folder / "vendors.yaml").write_text(job.replace("direct ", "deepseek "), encoding="utf-8")
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", inbox.url)
    plans = "## Plans\n\n| Team | {} |\n\nWe do {}sell your data."
    for aster, borealis, terms in (
        (plans.format("$20", "not "), "7 people are viewing", prose("terms")),
        (plans.format("$35", ""), "9 people are viewing", None),
    ):
        pages = {
            "https://aster.example/pricing": page(f"{prose('a')}\n\n{aster}", title="Pricing"),
            "https://borealis.example/pricing": page(f"{prose('b')}\n\n{borealis}"),
            "https://borealis.example/legal/terms": page(terms or WALL, title="Terms"),
        }
        sandbox.fetch = lambda call, pages=pages: pages.get(call.target) or page(prose("same"))
        night.run("vendors")
    with night.reading("vendors") as (tx, run, _):
        assert format_diff(read_news(tx, run)) == diff
    assert "{title}\n\n{message}".format(**inbox.notes[-1]).startswith(message)


def policy(days, clauses):
    return "\n\n".join(
        f"## Clause {n}\n\nThis comes first. Records of kind {n} stay with us for {days} days, and are then erased."
        for n in range(clauses)
    )


def test_a_long_change_is_measured_and_given_in_whole_sentences_as_far_as_the_room_goes(tonight, inbox):
    tonight(policy(30, 60), "b", "c")
    whole = tonight(policy(90, 60), "b", "c")["message"]
    sentence = "- Records of kind {} stay with us for [30 → 90] days, and are then erased."
    assert "60 changes. Words added: 60, removed: 60." in whole and "This comes first" not in whole
    assert all(f"Under “Clause {n}”:\n{sentence.format(n)}\n" in whole for n in range(60))
    short = tonight.tell(inbox.posing_as("discord://1234567890/abcdef"))["content"]
    shown = short.count("are then erased.\n")
    assert 1850 < len(short) <= 2000 and f"- {60 - shown} more changes, under: Clause " in short


def test_one_word_that_turns_a_sentence_round_comes_before_long_additions(tonight, inbox):
    tonight("We do not sell your data.", "b", "c")
    tonight(f"{prose('more', 30)}\n\nWe do sell your data.", "b", "c")
    assert "We do [removed: not] sell" in tonight.tell(inbox.posing_as("discord://1234567890/abcdef"))["content"]


def test_a_sentence_that_is_wrapped_over_several_lines_is_given_whole(tonight):
    lines = "The records that you store with us are kept in one of our two centres\n{}\nand are erased when you ask."
    tonight(lines.format("for as long as your account is open and for 30 days after you close it,"), "b", "c")
    note = tonight(lines.format("for as long as your account is open and for 90 days after you close it,"), "b", "c")
    assert re.search(r"- The records .* \[30 → 90\] days .* when you ask\.\n", note["message"])


def test_a_page_that_lost_most_of_its_text_says_so_and_so_does_one_that_is_back_to_an_earlier_text(tonight, night):
    tonight(policy(30, 60), "b", "c")
    shrunk = tonight("Moved.", "b", "c")["message"]
    assert re.search(r"It has lost most of its text \(\d\d%\)", shrunk) and "earlier text" not in shrunk
    back = tonight(policy(30, 60), "b", "c")["message"]
    assert "It is back to an earlier text, that of vendors@1." in back and "lost most" not in back
    with night.reading("vendors") as (tx, run, _):
        assert "back to an earlier text" in format_diff(read_news(tx, run))


def test_a_page_that_is_unavailable_at_its_first_try_is_named_once(tonight):
    keys = VENDORS | {"watch": {"notify": "changes"}}
    first = tonight("a", None, "c", keys=keys)
    assert first["title"] == "vendors@1 finished; 1 page unavailable"
    assert first["message"].startswith("Unavailable: Borealis\n- Could not be read\nhttps://borealis.example/pricing")
    assert tonight("a", None, "c", keys=keys) is None
    keys["rows"] = [*ROWS, {"site": "wren.example", "vendor": "Wren"}]
    assert "wren.example" in tonight("a", None, "c", None, keys=keys)["message"]
    assert tonight("a", None, "c", None, keys=keys) is None
