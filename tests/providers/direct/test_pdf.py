import random
import re
import textwrap

import pytest

from documents import CHARACTER, SCAN, box, lines, pdf, words
from nightcrawl.providers.direct.parsing.documents import Unreadable
from nightcrawl.providers.direct.parsing.pdf import read_pdf
from nightcrawl.providers.direct.parsing.pdf_lines import Piece, Rule
from nightcrawl.providers.direct.parsing.pdf_tables import page_text
from nightcrawl.text.pdf_pages import page_at, scanned_pages
from website import PROSE

TYPED = lines(*textwrap.wrap(PROSE, 80))


def text(*pages, **parts):
    return read_pdf(pdf(*pages, **parts))[1]


def rows(page):
    found = [line for line in page.splitlines() if line.startswith("|") and "---" not in line]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in found]


def marked(x, y, before, mark, after=""):
    end = x + CHARACTER * len(before)
    return words(x, y, before) + words(end, y + 4, mark, 6) + words(end + 3.6 * len(mark), y, after)


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        (marked(30, 700, "The fee is $450", "2", ", paid yearly."), "The fee is $450^2, paid yearly."),
        (marked(30, 700, "Backups", "ab", " are kept."), "Backups^ab are kept."),
        (marked(30, 700, "", "1", "30 days after signing."), "1 30 days after signing."),
        (
            "BT /Mono 10 Tf 30 700 Td (The fee is $450) Tj 4 Ts (2) Tj 0 Ts ( a year.) Tj ET",
            "The fee is $450^2 a year.",
        ),
    ],
)
def test_a_raised_mark_stays_on_its_line_and_apart_from_its_number(page, wanted):
    assert text(page) == wanted


def drawn_table(chance):
    """Cells of up to three lines, at the top or in the middle of their rows, with or without rules and marks."""
    is_ruled, is_centred = chance.random() < 0.5, chance.random() < 0.5
    width, padding = chance.randint(2, 5), 2 if is_ruled else 8
    at_right = [at > 0 and chance.random() < 0.4 for at in range(width)]
    page, seen, top = (
        lines("The fees below hold from the first of March, for each plan that we sell in Europe."),
        [],
        735,
    )
    for y in range(chance.randint(2, 8)):
        filled = {0, *chance.sample(range(1, width), chance.randint(1, width - 1))} if y else set(range(width))
        cells = [
            [f"{'w' * chance.randint(1, 9)}{y}{x}{n}" for n in range(chance.randint(1, 3))] * (x in filled)
            for x in range(width)
        ]
        tallest, step = max(map(len, cells)), 13 * CHARACTER + 2 * padding
        for x, cell in enumerate(cells):
            page += box(30 + x * step, top - 12 * tallest - 6, step, 12 * tallest + 6) * is_ruled
            for n, line in enumerate(cell):
                left = 30 + x * step + padding + CHARACTER * (12 - len(line)) * at_right[x]
                base = top - 12 * (n + 1) - 6 * (tallest - len(cell)) * is_centred
                has_mark = chance.random() < 0.2
                page += marked(left, base, line, "7") if has_mark else words(left, base, line)
                cell[n] += "^7" * has_mark
        seen.append([" ".join(cell) for cell in cells])
        top -= 12 * tallest + 6
    return page + lines(
        "Fees are billed in advance, and they do not include any tax that may be due.", top=top - 20
    ), seen


@pytest.mark.parametrize("seed", range(5))
def test_each_cell_of_a_table_keeps_its_row_and_column(seed):
    chance = random.Random(seed)
    for _ in range(40):
        page, seen = drawn_table(chance)
        assert rows(text(page)) == seen


@pytest.mark.parametrize(
    ("degrees", "turn"), [(90, "0 1 -1 0 800 0"), (180, "-1 0 0 -1 600 800"), (270, "0 -1 1 0 -300 790")]
)
def test_a_page_that_is_turned_is_read_as_it_is_shown(degrees, turn):
    page, seen = drawn_table(random.Random(1))
    file = pdf(f"{turn} cm {page}").replace(b"/MediaBox", b"/Rotate %d /MediaBox" % degrees)
    assert rows(read_pdf(file)[1]) == seen


@pytest.mark.parametrize("seed", range(5))
def test_no_arrangement_of_words_loses_one_or_changes_their_order(seed):
    chance = random.Random(seed)
    for _ in range(200):
        pieces = []
        for number in range(chance.randint(0, 40)):
            left, base = 40 * chance.randint(0, 5), 700 - 3 * number + chance.choice([0, 0, 4, -12, 30])
            size, before = chance.choice([0, 6, 10, 10, 20]), chance.choice(["", " ", "\n"])
            pieces.append(Piece(f"<{number}>", left, left + chance.choice([0, 20, 90]), base, size, before))
        rules = [Rule(40 * chance.randint(0, 5) - 2, 600, 700) for _ in range(chance.randint(0, 3))]
        assert re.findall(r"<\d+>", page_text(pieces, rules)) == [piece.text for piece in pieces]


@pytest.mark.parametrize("seed", range(5))
def test_prose_in_one_column_or_two_and_numbered_clauses_are_no_table(seed):
    chance = random.Random(seed)
    wrapped = textwrap.wrap(PROSE * 3, chance.randint(32, 42))
    half = len(wrapped) // 2
    columns = "".join(
        words(30 + 290 * (at >= half), 760 - 12 * (at % half), line) for at, line in enumerate(wrapped[:-1])
    )
    clauses = "".join(words(30, 760 - 12 * at, f"4.{at}") + words(80, 760 - 12 * at, PROSE[:50]) for at in range(4))
    assert "|" not in text(columns, clauses) and "4.2 The harbour" in text(clauses)
    assert PROSE.split(". ")[1] in text(lines(*textwrap.wrap(PROSE, chance.randint(60, 90))))


def test_a_heading_at_the_left_stays_above_figures_at_the_right():
    cells = [(30, "Plan"), (200, "Fee"), (30, "Solo"), (280, "$9"), (30, "Team"), (274, "$35")]
    page = "".join(words(x, 700 - 14 * (at // 2), cell) for at, (x, cell) in enumerate(cells))
    assert rows(text(page)) == [["Plan", "Fee"], ["Solo", "$9"], ["Team", "$35"]]


@pytest.mark.parametrize(
    ("elsewhere", "first", "second", "wanted"),
    [
        ("Third-party tools.", "third-", "party", "third-party"),
        ("A party.", "third-", "party", "third-party"),
        ("", "non-", "refundable", "non-refundable"),
        ("", "case-by-", "case", "case-by-case"),
        ("", "Anglo-", "Irish", "Anglo-Irish"),
        ("", "2020-", "2021", "2020-2021"),
        ("", "infor-", "mation", "information"),
        ("We agree.", "agree-", "ment", "agreement"),
        ("A database, a base.", "data-", "base", "database"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_if_it_is_the_words_own(elsewhere, first, second, wanted):
    page = text(lines(f"The harbour office will write to you about the {first}", f"{second} today. {elsewhere}"))
    assert f"the {wanted} today" in page


def test_what_is_filled_in_on_a_form_stands_beside_its_label():
    fields = [
        "/FT /Btn /T (audit) /V /On /AS /On /AP << /N << /On 2 0 R >> >> /Rect [14 734 26 746]",
        "/FT /Btn /T (sso) /V /Off /AS /Off /AP << /N << /On 2 0 R >> >> /Rect [14 722 26 734]",
        "/FT /Tx /T (days) /V (45 days) /Rect [128 756 200 770]",
        "/FT /Ch /Ff 131072 /T (region) /Opt [(Europe)] /V (Europe) /Rect [76 745 200 757]",
        "/FT /Tx /T (hidden) /V (draft) /F 2 /Rect [300 756 400 770]",
        "/FT /Tx /T (empty) /Rect [300 745 400 757]",
    ]
    page = text(lines("Backups are kept", "Region:", "Audit log", "Sign-on"), fields=fields)
    assert page == "Backups are kept [45 days]\nRegion: [Europe]\n☑ Audit log\n☐ Sign-on"


def test_radicals_that_look_like_characters_become_them():
    assert text(lines("abcde"), letters=dict(zip("abcde", "\u2f64户\u2ed3期𠮷", strict=True))) == "用户长期𠮷"


def test_scanned_pages_are_named_and_each_word_knows_its_page():
    stamped = SCAN + "\n" + words(30, 20, "Scanned with a telephone")
    whole = text(TYPED, SCAN, stamped, "", lines("Fees are due monthly.") + TYPED, SCAN)
    assert scanned_pages(whole) == [range(2, 4), range(6, 7)] and "[Not read: pages 2-3 of this PDF" in whole
    assert [page_at(whole, whole.index(word)) for word in ("harbour", "Scanned", "Fees")] == [1, 3, 5]


def test_a_text_that_was_read_whole_names_no_page():
    assert scanned_pages(text(TYPED, "", SCAN + "\n" + TYPED)) == [] and page_at(text(TYPED), 5) is None


def test_a_scan_with_nothing_but_stamps_and_a_font_without_letters_are_not_read():
    with pytest.raises(Unreadable, match="no text layer"):
        text(SCAN + "\n" + words(30, 20, "Scanned with a telephone"))
    assert scanned_pages(text(TYPED, lines(*["#" * 60] * 4), letters={"#": "\ue001"})) == [range(2, 3)]
