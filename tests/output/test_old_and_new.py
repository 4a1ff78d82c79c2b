"""What is shown as old is the old text, and what is shown as new is the new, wherever a change is shown."""

import random
import re
from html import unescape

import pytest

from nightcrawl.output.diff import format_diff
from nightcrawl.sandbox import page
from nightcrawl.text.changes import cosmetic_changes, substantive_changes
from nightcrawl.text.markdown import marked_lines
from nightcrawl.watch.diff import compare

WORDS = "we you may not keep sell share the of and data logs backups partners for days Europe 30 90 $20 $35 5% e-mail"
CHINESE = "我们 不 会 出售 您的 数据 保留 三十 天 ， 每月 99 元"
PHRASES = ["Last update: July 15, 2025.", "Last update: August 3, 2026.", "Effective as of May 8, 2025,", "(if any)"]


def sentence(chance):
    if chance.random() < 0.2:
        return "".join(chance.choices(CHINESE.split(), k=chance.randint(3, 12))) + "。"
    words = chance.choices(WORDS.split(), k=chance.choice([1, 3, 8, 14, 60]))
    if chance.random() < 0.25:
        words.insert(chance.choice([0, len(words) // 2]), chance.choice(PHRASES))
    text = " ".join(word + "," * (chance.random() < 0.1) for word in words)
    return text[0].upper() + text[1:] + chance.choice([".", ".", ".", "", "!"])


def line(chance):
    text = " ".join(sentence(chance) for _ in range(chance.choice([1, 1, 2, 4])))
    return chance.choice(["{}", "{}", "{}", "- {}", "## {}", "| {} | $5 |"]).format(text)


def edited(text, chance):
    words = text.split(" ")
    for _ in range(chance.choice([1, 2, 2, 5])):
        at = chance.randrange(min(1, len(words) - 1), len(words))
        other = [*chance.choices(WORDS.split() + CHINESE.split(), k=3), chance.choice(PHRASES), sentence(chance)]
        other += [words[at].upper(), words[at].strip(",.!") or "x", words[at] + ","]
        words[at : at + chance.choice([0, 1, 1, 4])] = chance.sample(other, chance.choice([0, 1, 1, 2]))
        words = words or ["Gone"]
    return " ".join(words)


def versions(seed):
    chance = random.Random(seed)
    old = [line(chance) for _ in range(chance.randint(1, 8))]
    new = [edited(text, chance) if chance.random() < 0.5 else text for text in old if chance.random() < 0.9]
    new.insert(chance.randint(0, len(new)), line(chance))
    if chance.random() < 0.2:
        chance.shuffle(new)
    gap = chance.choice(["\n", "\n\n"])
    return gap.join(old), gap.join(new)


def squeezed(text):
    return "".join(text.split())


def visible(text):
    return "\n".join(line.text for line in marked_lines(text))


def assert_is_part_of(shown, text, *, squeeze=lambda text: " ".join(text.split())):
    """A cut is marked with "…", and a line break with a slash."""
    rest = squeeze(text)
    for piece in map(squeeze, re.split(r"…|\n|(?:^| )/(?: |$)", shown)):
        assert piece in rest, (shown, text)
        rest = rest[rest.index(piece) + len(piece) :]


@pytest.mark.parametrize("first_seed", range(0, 1000, 250))
def test_every_edit_and_every_revision_is_true_of_both_texts(first_seed):
    for old, new in map(versions, range(first_seed, first_seed + 250)):
        for changes, read in ((substantive_changes(old, new), visible), (cosmetic_changes(old, new), str)):
            for edit in changes.edits:
                assert_is_part_of(edit.before + edit.removed + edit.after, read(old), squeeze=squeezed)
                assert_is_part_of(edit.before + edit.added + edit.after, read(new), squeeze=squeezed)
            for revision in changes.revisions:
                assert_is_part_of(revision.old, read(old))
                assert_is_part_of(revision.new, read(new))
                parts = revision.parts()
                assert "".join(part.same + part.removed for part in parts).split() == revision.old.split()
                assert "".join(part.same + part.added for part in parts).split() == revision.new.split()


def sides_in_diff(text):
    for found in re.finditer(r"^  (.*(?:\[-|\{\+).*?)(?:  \(under: .*)?$", text, re.MULTILINE):
        yield (re.sub(rf"{other}|\[-|-\]|\{{\+|\+\}}", "", found[1]) for other in (r"\{\+.*?\+\}", r"\[-.*?-\]"))


def sides_in_message(text):
    forms = r"Removed: (.*)()|Added: ()(.*)|Was: (.*)\n  Now: (.*)"
    marks = r"\[(?:removed: ([^\]]*)()|added: ()([^\]]*)|([^\]]*) → ([^\]]*))\]"
    for found in re.finditer(r"^- (?!\d+ more change)(.*(?:\n  Now: .*)?)", text, re.MULTILINE):
        yield (
            re.sub(f"^(?:{forms})|{marks}", lambda mark, n=side: "".join(mark.groups("")[n::2]), found[1])
            for side in (0, 1)
        )


def sides_in_report(text):
    for found in re.findall(r'<p dir="auto">(.*?<(?:del|ins)>.*?)</p>', text):
        yield (unescape(re.sub(rf"<{other}>.*?</{other}>|</?(?:del|ins)>", "", found)) for other in ("ins", "del"))


@pytest.mark.on("sqlite")
def test_the_diff_the_message_and_the_report_show_only_what_each_text_said(night, sandbox, inbox, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", inbox.url)
    pairs = {f"https://s{seed}.example/": versions(seed) for seed in range(40)}
    pairs["https://stamp.example/"] = (
        "Last update: July 15, 2025. Effective as of August 8, 2025, unless you are a new user.",
        "Last update: August 3, 2026.",
    )
    for side in (0, 1):
        sandbox.fetch = lambda call, side=side: page(pairs[call.target][side])
        night.run(urls=list(pairs), fetch={"check_content": False}, outputs=["report.html"])
    with night.reading() as (tx, run, _):
        diff = format_diff(compare(tx, run))
    assert "new user.-]{+Last update: August 3, 2026.+}" in diff
    report = (
        (night.folder / "report.html").read_text(encoding="utf-8").partition('id="news"')[2].partition("</section>")[0]
    )
    for items, sides_in in (
        (diff.split("\n\n"), sides_in_diff),
        (inbox.notes[-1]["message"].split("\n\n"), sides_in_message),
        (report.split("<li>"), sides_in_report),
    ):
        count = 0
        for item in items:
            for sides in sides_in(item):
                texts = pairs[re.search(r"https://\w+\.example/", item)[0]]
                count += 1
                for shown, text in zip(sides, texts, strict=True):
                    assert_is_part_of(shown, visible(text))
        assert count > 80
