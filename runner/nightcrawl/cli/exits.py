"""The exit codes."""

from enum import IntEnum

from nightcrawl_db.enums import Stop


class Exit(IntEnum):
    FINISHED = 0
    COULD_NOT_WORK = 1
    USAGE = 2
    AT_A_LIMIT = 3
    ACCOUNT_FAULT = 4
    UNDER_MIN_COVERAGE = 5
    INTERRUPTED = 130


BY_REASON = {
    None: Exit.FINISHED,
    Stop.DEADLINE: Exit.AT_A_LIMIT,
    Stop.BUDGET: Exit.AT_A_LIMIT,
    Stop.BAD_KEY: Exit.ACCOUNT_FAULT,
    Stop.NO_BALANCE: Exit.ACCOUNT_FAULT,
    Stop.THIS_MACHINE: Exit.ACCOUNT_FAULT,
    Stop.BAD_BASE_URL: Exit.ACCOUNT_FAULT,
    Stop.MODEL_REFUSES: Exit.ACCOUNT_FAULT,
    Stop.OUTAGE: Exit.ACCOUNT_FAULT,
    Stop.INTERRUPTED: Exit.INTERRUPTED,
}
