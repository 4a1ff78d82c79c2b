"""Format 0002's full-text index. It differs between the engines, so the schema does not describe it."""

from sqlalchemy import Connection

# The terms come ready-made, so the tokenizer only has to split them.
_SQLITE = ["CREATE VIRTUAL TABLE text_index USING fts5(terms, content='', tokenize='ascii', detail=none)"]
_POSTGRES = [
    "CREATE TABLE text_index (text_id bigint NOT NULL, terms tsvector NOT NULL)",
    # Every look-up reads the whole of the pending list, which is 4 MB by default.
    "CREATE INDEX text_index_terms ON text_index USING gin (terms) WITH (gin_pending_list_limit = 256)",
    "CREATE INDEX text_index_by_text ON text_index (text_id)",
]


def create(connection: Connection) -> None:
    for statement in _SQLITE if connection.dialect.name == "sqlite" else _POSTGRES:
        connection.exec_driver_sql(statement)
