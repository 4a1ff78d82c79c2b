"""The errors that a user can fix. Each message names the cause and what to do next."""


class NightcrawlError(Exception):
    """The base of every error that Nightcrawl raises on purpose."""


class UsageError(NightcrawlError):
    """The request cannot be carried out as it was made. Nothing was sent."""


class SettingsError(UsageError):
    """A setting is missing or unusable."""


class JobError(UsageError):
    """The job file or its sheet has faults. The message gives one a line."""


class UnknownRunError(UsageError):
    """The database holds no such run."""


class DatabaseError(NightcrawlError):
    """The database cannot be opened, read or written. What was committed stays whole."""


class OutputError(NightcrawlError):
    """A file could not be written."""
