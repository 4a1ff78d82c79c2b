"""Whoever started a run, and hears how it goes."""

import logging
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from nightcrawl.api.store import Store
from nightcrawl.output.printable import printable
from nightcrawl.scheduler.interrupts import Interrupts
from nightcrawl.scheduler.work.start import StartMode
from nightcrawl.text.passwords import hide_passwords
from nightcrawl_db.runs import Run


@dataclass
class RunObserver:
    """Whoever started the run. This one only logs; the command line's prints, asks and shows progress."""

    interrupts: Interrupts = field(default_factory=Interrupts)
    is_attended: bool = False  # a person can answer `agrees`

    def say(self, notice: str) -> None:
        logging.getLogger("nightcrawl").info(printable(hide_passwords(notice)))

    def warn(self, warning: str) -> None:
        logging.getLogger("nightcrawl").warning(printable(hide_passwords(warning)))

    def agrees(self, question: str) -> bool:
        return True

    def observing(self, store: Store, run: Run, mode: StartMode) -> AbstractContextManager[object]:
        """Holds from the first call until the outputs are written."""
        return nullcontext()
