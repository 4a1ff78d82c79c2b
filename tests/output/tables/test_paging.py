import json

import pytest

from nightcrawl.errors import UsageError
from nightcrawl.output.tables.paging import page_of_rows
from nightcrawl.sandbox import page, prose
from stage import sites

pytestmark = pytest.mark.on("sqlite")


def pages(night, table, most_bytes):
    offset = 0
    with night.reading() as (tx, run, _):
        while offset is not None:
            piece = page_of_rows(tx, run, table, offset, most_bytes)
            assert piece.rows and len(json.dumps(piece.rows)) <= most_bytes
            yield piece.rows
            offset = piece.next_offset


def test_the_pages_of_a_table_hold_each_row_once_and_no_page_text(night):
    night.run(urls=sites(12))
    pieces = list(pages(night, "results", 3000))
    rows = [row for piece in pieces for row in piece]
    assert len(pieces) > 2 and [row["url"] for row in rows] == sites(12)
    assert not {"content", "rejected_text"} & rows[0].keys()
    assert [row["cost"] for piece in pages(night, "calls", 3000) for row in piece] == ["0.00075"] * 12


def test_a_row_that_is_too_large_is_cut_to_fit(night, sandbox):
    sandbox.fetch = lambda call: page(prose("a"))
    night.run(rows=[{"content": "长" * 3000, "name": "Aster"}], queries=["{name}"], fetch={"pages": 0})
    ((row,),) = pages(night, "sheet", 2000)
    assert row["content"].endswith("长 […cut]") and row["name"] == "Aster"
    with pytest.raises(UsageError, match="too large"):
        next(pages(night, "sheet", 50))
