"""What can go wrong with a database, sorted by what the caller can do about it."""


class StoreError(Exception):
    """The database cannot be used, and waiting will not help."""


class AwayError(StoreError):
    """The server cannot be reached for now."""


class BusyError(AwayError):
    """Another process holds the write lock for now."""


class FullError(StoreError):
    """A write failed, as on a full disk. A smaller one may pass."""


class CancelledError(StoreError):
    """The server stopped a statement, as at its time limit."""


class UnsuitableError(StoreError):
    """The database is sound, but the wrong one for what was asked."""


class AddressError(StoreError):
    """The text names no database that we can use."""
