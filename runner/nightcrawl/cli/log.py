"""The log that `-v` and `-vv` ask for."""

import logging
import time

from nightcrawl.cli.printing import notice, warn


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            warn(record.getMessage())
        else:
            instant = time.strftime("%H:%M:%S", time.localtime(record.created))
            notice(f"{instant}.{int(record.msecs):03} {record.getMessage()}", wraps=False)


_HANDLER = _ToStderr()


def show_log(verbosity: int) -> None:
    """Ours alone: a library's own log may hold a key or a password."""
    logger = logging.getLogger("nightcrawl")
    logger.addHandler(_HANDLER)
    logger.setLevel((logging.WARNING, logging.INFO, logging.DEBUG)[min(verbosity, 2)])


def hide_log() -> None:
    logger = logging.getLogger("nightcrawl")
    logger.removeHandler(_HANDLER)
    logger.setLevel(logging.NOTSET)
