import random

import pytest

from nightcrawl.providers.direct.parsing.extract import read_html


def grid(rows):
    lines = read_html(f"<table>{rows}</table>", None)[1].splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[:1] + lines[2:]]


def tiled(chance):
    """A table as a person sees it, and its HTML. The first row and column span nothing."""
    height, width = chance.randint(2, 7), chance.randint(2, 7)
    seen, html = [[None] * width for _ in range(height)], ""
    for y in range(height):
        html += "<tr>"
        for x in range(width):
            if seen[y][x] is None:
                free = next((at for at in range(x, width) if seen[y][at] is not None), width) - x
                across, down = (chance.randint(1, free), chance.randint(1, height - y)) if x and y else (1, 1)
                text = chance.choice(["", f"r{y}c{x}", f"${y}{x}"]) if x else f"Row {y}"
                html += f"<td colspan={across} rowspan={down}>{text}"
                for row in seen[y : y + down]:
                    row[x : x + across] = [text] * across
    return seen, html


@pytest.mark.parametrize("seed", range(5))
def test_each_value_stands_in_every_row_and_column_that_its_cell_covers(seed):
    chance = random.Random(seed)
    for _ in range(100):
        seen, html = tiled(chance)
        assert grid(html) == seen, html


@pytest.mark.parametrize("seed", range(5))
def test_no_spans_lose_a_cell_or_make_the_text_outgrow_the_page(seed):
    chance = random.Random(seed)
    spans = ["1", "2", "3", "0", "-1", "", "x", "1000", "65534", "9" * 30]
    for _ in range(60):
        rows = [[f"r{y}c{x}" * chance.choice([1, 40]) for x in range(chance.randint(0, 9))] for y in range(30)]
        tag = "<td colspan='{}' rowspan='{}'>{}"
        html = "".join("<tr>" + "".join(tag.format(*chance.choices(spans, k=2), text) for text in row) for row in rows)
        text = read_html(f"<table>{html}</table>", None)[1]
        assert {cell for row in rows for cell in row} <= set(text.split())
        assert len(text) < 20_000 + 25 * len(html)


def test_a_title_across_the_table_is_written_once_and_a_span_ends_with_its_group():
    head = "<thead><tr><th rowspan=9>Plan<th>Fee<tbody>"
    rows = "<tr><td colspan=100>Yearly<tr><td rowspan=0>Team<td>$9<tr><td>$8"
    assert grid(head + rows) == [["Plan", "Fee"], ["Yearly", ""], ["Team", "$9"], ["Team", "$8"]]
