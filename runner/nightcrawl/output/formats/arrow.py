"""Arrow tables and Parquet."""

from collections.abc import Callable, Iterator
from typing import BinaryIO, TypeVar

import pyarrow
import pyarrow.parquet

from nightcrawl.output.tables.table import Kind, Row, Table
from nightcrawl.output.wording import REHEARSAL

T = TypeVar("T")

_TYPES = {
    Kind.TEXT: pyarrow.string(),
    Kind.INTEGER: pyarrow.int64(),
    Kind.REAL: pyarrow.float64(),
    Kind.BOOLEAN: pyarrow.bool_(),
    Kind.MONEY: pyarrow.decimal128(19, 9),
    Kind.LIST: pyarrow.list_(pyarrow.string()),
    Kind.DATE: pyarrow.date32(),
    Kind.TIME: pyarrow.timestamp("us", tz="UTC"),
}
# A batch ends at whichever bound comes first. Python's values take several times the room of Arrow's, so they are
# converted in small batches, and several of those make a row group.
_ROWS_A_BATCH, _CHARACTERS_A_BATCH = 500, 250_000
_ROWS_A_GROUP, _BYTES_A_GROUP = 10_000, 3_000_000
# A dictionary of long texts that never repeat would be built for each row group, and then thrown away.
_PROSE = frozenset({"content", "rejected_text", "excerpt", "passages", "summary", "snippet"})


def to_arrow(table: Table) -> pyarrow.Table:
    schema = _schema(table)
    return pyarrow.Table.from_batches(_batches(table, schema, pyarrow.default_memory_pool()), schema)


def write_parquet(table: Table, file: BinaryIO) -> int:
    schema = _schema(table)
    # Arrow's own allocator keeps what it has freed, which here is more than all that is in use.
    pool = pyarrow.system_memory_pool()
    options = {
        # The least and greatest text of every row group would stay in memory until the footer is written.
        "write_statistics": [column.name for column in table.columns if column.kind is not Kind.TEXT],
        "use_dictionary": [column.name for column in table.columns if column.name not in _PROSE],
        # The writer's buffers come from Arrow's own allocator whatever the pool, so its pages are kept small.
        "data_page_size": 128_000,
        "write_batch_size": 32,  # a page can end only after this many values, however long they are
    }
    count = 0
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd", **options) as writer:
        for group in _groups(_batches(table, schema, pool)):
            writer.write_table(pyarrow.Table.from_batches(group, schema))
            count += sum(batch.num_rows for batch in group)
            group.clear()
            pyarrow.default_memory_pool().release_unused()
    return count


def _schema(table: Table) -> pyarrow.Schema:
    metadata = {"nightcrawl.sandbox": REHEARSAL} if table.sandbox else None
    return pyarrow.schema([(column.name, _TYPES[column.kind]) for column in table.columns], metadata)


def _groups(batches: Iterator[pyarrow.RecordBatch]) -> Iterator[list[pyarrow.RecordBatch]]:
    return _bunched(batches, lambda batch: (batch.num_rows, batch.nbytes), _ROWS_A_GROUP, _BYTES_A_GROUP)


def _batches(table: Table, schema: pyarrow.Schema, pool: pyarrow.MemoryPool) -> Iterator[pyarrow.RecordBatch]:
    def size(row: Row) -> tuple[int, int]:
        return 1, sum(len(value) for value in row if isinstance(value, str))

    for rows in _bunched(table.rows, size, _ROWS_A_BATCH, _CHARACTERS_A_BATCH):
        columns = zip(zip(*rows, strict=True), schema.types, strict=True)
        yield pyarrow.record_batch(
            [pyarrow.array(each, kind, memory_pool=pool) for each, kind in columns], schema=schema
        )


def _bunched(
    items: Iterator[T], size: Callable[[T], tuple[int, int]], most_rows: int, most_room: int
) -> Iterator[list[T]]:
    bunch: list[T] = []
    rows = room = 0
    for item in items:
        bunch.append(item)
        more_rows, more_room = size(item)
        rows, room = rows + more_rows, room + more_room
        if rows >= most_rows or room >= most_room:
            yield bunch
            bunch, rows, room = [], 0, 0
    if bunch:
        yield bunch
