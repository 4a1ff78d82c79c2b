"""Format 0002's full-text index."""

import sqlalchemy as sa
from alembic import op


def replace() -> None:
    """Texts have other terms now, so the index starts empty. The next search indexes the texts that it needs."""
    op.execute("DROP TABLE text_index")
    op.execute("DELETE FROM indexed_texts")
    if op.get_bind().dialect.name == "sqlite":
        # The terms come ready-made, so the tokenizer only has to split them.
        op.execute("CREATE VIRTUAL TABLE text_index USING fts5(terms, content='', tokenize='ascii', detail=none)")
    else:
        op.execute("CREATE TABLE text_index (text_id bigint NOT NULL, terms tsvector NOT NULL)")
        # Every look-up reads the whole of the pending list, which is 4 MB by default.
        op.execute("CREATE INDEX text_index_terms ON text_index USING gin (terms) WITH (gin_pending_list_limit = 256)")
        op.execute("CREATE INDEX text_index_by_text ON text_index (text_id)")
    op.create_table(
        "indexed_runs",
        sa.Column("run_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False),
        sa.Column("progress", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", name=op.f("indexed_runs_pk")),
    )
