"""For a migration after which texts have other terms."""

from alembic import op


def empty() -> None:
    """Forget every text. The next search indexes those that it needs."""
    if op.get_bind().dialect.name == "sqlite":
        op.execute("INSERT INTO text_index (text_index) VALUES ('delete-all')")
    else:
        op.execute("TRUNCATE text_index")
    op.execute("DELETE FROM indexed_texts")
