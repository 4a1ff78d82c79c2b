"""Arrow tables and Parquet."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow
import pyarrow.parquet

from nightcrawl.output.tables.table import Kind, Row, Table
from nightcrawl.output.wording import REHEARSAL

_TYPES = {
    Kind.TEXT: pyarrow.string(),
    Kind.INTEGER: pyarrow.int64(),
    Kind.REAL: pyarrow.float64(),
    Kind.BOOLEAN: pyarrow.bool_(),
    Kind.MONEY: pyarrow.decimal128(19, 9),
    Kind.DATE: pyarrow.date32(),
    Kind.TIME: pyarrow.timestamp("us", tz="UTC"),
}
# A batch becomes a row group. It ends at whichever bound comes first.
_MOST_ROWS = 10_000
_MOST_CHARACTERS = 6_000_000


def to_arrow(table: Table) -> pyarrow.Table:
    schema = _schema(table)
    return pyarrow.Table.from_batches(_batches(table, schema), schema)


def write_parquet(table: Table, file: BinaryIO) -> int:
    schema = _schema(table)
    # The least and greatest text of every row group would stay in memory until the footer is written.
    measured = [column.name for column in table.columns if column.kind is not Kind.TEXT]
    count = 0
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd", write_statistics=measured) as writer:
        for batch in _batches(table, schema):
            writer.write_batch(batch)
            count += batch.num_rows
    return count


def _schema(table: Table) -> pyarrow.Schema:
    metadata = {"nightcrawl.sandbox": REHEARSAL} if table.sandbox else None
    return pyarrow.schema([(column.name, _TYPES[column.kind]) for column in table.columns], metadata)


def _batches(table: Table, schema: pyarrow.Schema) -> Iterator[pyarrow.RecordBatch]:
    rows: list[Row] = []
    characters = 0
    for row in table.rows:
        rows.append(row)
        characters += sum(len(value) for value in row if isinstance(value, str))
        if len(rows) == _MOST_ROWS or characters >= _MOST_CHARACTERS:
            yield _batch(rows, schema)
            rows, characters = [], 0
    if rows:
        yield _batch(rows, schema)


def _batch(rows: list[Row], schema: pyarrow.Schema) -> pyarrow.RecordBatch:
    columns = zip(zip(*rows, strict=True), schema.types, strict=True)
    return pyarrow.record_batch([pyarrow.array(values, kind) for values, kind in columns], schema=schema)
