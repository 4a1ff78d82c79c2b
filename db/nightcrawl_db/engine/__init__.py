"""Connections, transactions and the full-text index: all that differs between SQLite and PostgreSQL."""
