import re

import pytest

from nightcrawl.providers.direct.parsing.extract import read_html

TICK, CROSS = '<svg><path d="M2 8l4 4 8-8"/></svg>', '<svg><path d="M2 2l12 12"/></svg>'


def text(html):
    return read_html(html, None)[1]


def cell(html, attributes=""):
    row = text(f"<table><tr><th>Feature<th>Team<tr><td>Audit log<td {attributes}>{html}</table>").splitlines()[-1]
    return row.split("|")[2].strip()


@pytest.mark.parametrize(
    ("markup", "yes", "no"),
    [
        ("<svg role=img aria-label='{}'></svg>", "Included", "Not included"),
        ("<svg><title>{}</title></svg>", "Yes", "No"),
        ("<svg data-icon='mdi:{}'></svg>", "check", "close"),
        ("<svg class='lucide lucide-{} h-4 w-4'></svg>", "circle-check", "x"),
        ("<svg data-testid={}></svg>", "CheckCircleIcon", "CancelIcon"),
        ("<svg><use xlink:href='/sprite.svg#icon-{}'/></svg>", "tick", "cross"),
        ("<img src=/a.png alt='{}'>", "支持", "不支持"),
        ("<img src='/img/{}.svg?v=2' alt=''>", "64f1a9_green-check", "not_available@2x"),
        ("<i class='fa-solid fa-{} fa-lg'></i>", "check", "xmark"),
        ("<i class='bi bi-{}'>&#xf26e;</i>", "check-lg", "x-circle-fill"),
        ("<span class=material-icons>{}</span>", "check_circle", "close"),
        ("<span class='Plans_{}__a1b2c'>&nbsp;</span>", "yes", "no"),
        ("<span style='background: url(/i/{}.gif)'></span>", "yes", "no"),
        (f"<button><span class=feature--{{}}>{TICK}</span></button>", "included", "excluded"),
        ("<span title={}></span>", "Supported", "Unsupported"),
    ],
)
def test_an_icon_for_yes_or_no_is_a_mark_wherever_its_meaning_is(markup, yes, no):
    assert (cell(markup.format(yes)), cell(markup.format(no))) == ("✓", "✗")


def test_a_cells_own_class_a_checkbox_and_a_dash_are_marks_too():
    assert (cell("", "class=yes"), cell("", "class='center no'"), cell("<i class='fa fa-minus'></i>")) == tuple("✓✗–")
    assert (cell("<input type=checkbox name=a checked>"), cell("<b role=checkbox aria-checked=false></b>")) == (
        "☑",
        "☐",
    )


def test_a_label_that_says_more_than_yes_or_no_is_kept_whole():
    assert cell("<img src=check.png alt='Available as an add-on'>") == "[Available as an add-on]"


@pytest.mark.parametrize(
    ("one", "other"),
    [(TICK, CROSS), ("<img src=/1.png?v=1>", "<img src=/2.png>"), ("<i class=q1></i>", "<i class=q2></i>")],
)
def test_icons_without_a_name_differ_from_an_empty_cell_and_from_each_other(one, other):
    assert re.fullmatch(r"\[icon [a-z]{3}\]", cell(one)) and cell(other) not in ("", cell(one))
    assert cell(one.replace("v=1", "v=2")) == cell(one)


@pytest.mark.parametrize(
    "html", ["<div class='no-wrap inset-x-0'></div>", "<img src=/spacer.gif>", "<a id=top></a>", "<input name=a>"]
)
def test_a_cell_that_shows_nothing_stays_empty(html):
    assert cell(html) == ""


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("<ul><li><i class='fa fa-check'></i>SSO<li><div><img src=x.svg></div><p>Audit</ul>", "- ✓ SSO\n- ✗ Audit"),
        ("<ul><li class=included>SSO<li class=not-included>Audit</ul>", "- ✓ SSO\n- ✗ Audit"),
        ("<div><i class=icon-check></i><p>SSO</div><div><i class=icon-close></i><p>Audit</div>", "✓ SSO\n\n✗ Audit"),
        ("<ul><li><input type=checkbox checked disabled> SSO</ul>", "- ☑ SSO"),
        ("<div>SSO<div><img alt='Not included'></div></div>", "SSO\n\n✗"),
    ],
)
def test_a_mark_outside_a_table_stays_with_its_words(html, wanted):
    assert text(html) == wanted


def test_two_kinds_of_icon_in_a_list_or_a_grid_are_told_apart_and_one_kind_is_a_bullet():
    first, second, third = text(f"<ul><li>{TICK} A<li>{TICK} A<li>{CROSS} A</ul>").splitlines()
    assert first == second != third
    assert text(f"<ul><li>{TICK} A<li>{TICK} B<li>{TICK} C</ul>") == "- A\n- B\n- C"
    row = f"<div><div>SSO</div><div>{CROSS}</div><div>{TICK}</div></div>"
    assert text(row * 2).split("\n\n")[:3] == ["SSO", cell(CROSS), cell(TICK)]


@pytest.mark.parametrize(
    "icon",
    [
        "<button><svg class=icon-close></svg></button>",
        "<span class=close></span>",
        "<div class=clear></div>",
        "<a href=/x><img alt=X src=x.svg></a>",
        "<img src=southern-cross.jpg alt='No entry'>",
        "<label><input type=checkbox name=a><svg class=check></svg></label>",
        "<i class='fa fa-minus'></i>",
        TICK,
    ],
)
def test_an_icon_that_decorates_or_works_the_page_is_left_out(icon):
    assert text(f"<div>{icon}Sale ends today</div>") == "Sale ends today"
