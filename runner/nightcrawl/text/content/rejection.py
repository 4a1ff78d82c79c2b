"""What the content check says of a page that is not content."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    LOGIN_WALL = "login_wall"
    PAYWALL = "paywall"
    BOT_CHECK = "bot_check"
    SOFT_404 = "soft_404"
    ERROR_PAGE = "error_page"
    EMPTY_PAGE = "empty_page"
    NEEDS_BROWSER = "needs_browser"  # only a page's markup shows it
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Rejection:
    reason: Reason
    why: str
