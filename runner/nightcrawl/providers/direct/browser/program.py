"""Finds the browser on this machine."""

import os
import shutil
from importlib.util import find_spec

from nightcrawl.errors import SettingsError
from nightcrawl.job import FetchRules
from nightcrawl.settings import Settings

_EXTRA = ("cachetools", "playwright", "psutil")
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_ON_MACOS = [
    f"{folder}/{name}.app/Contents/MacOS/{name}"
    for folder in ("/Applications", "~/Applications")
    for name in ("Chromium", "Google Chrome", "Microsoft Edge")
]
_ON_WINDOWS = [
    rf"%{folder}%\{program}"
    for program in (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
    for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
]
_ON_LINUX = [f"{folder}/{name}" for folder in ("/usr/bin", "/snap/bin") for name in _NAMES]  # cron's PATH is short


def find_browser(settings: Settings) -> str:
    """Gives the program's path, or raises with all that is still to be installed."""
    places = [settings.browser] if settings.browser else [*_NAMES, *_ON_LINUX, *_ON_MACOS, *_ON_WINDOWS]
    paths = (shutil.which(os.path.expandvars(os.path.expanduser(place))) for place in places)  # noqa: PTH111
    program, faults = next(filter(None, paths), None), []
    if not all(map(find_spec, _EXTRA)):
        faults.append("fetch.browser needs the extra `browser`. In a clone, run: pip install '.[browser]'")
    if program is None and settings.browser:
        faults.append("NIGHTCRAWL_BROWSER names no program. Give the full path of Chromium, Chrome or Edge.")
    elif program is None:
        faults.append(
            "fetch.browser needs Chromium, Chrome or Edge, and none was found. Install one, as with "
            "`apt install chromium`, or give its path in NIGHTCRAWL_BROWSER."
        )
    if faults or program is None:
        raise SettingsError("\n".join(faults))
    return program


def require_browser(rules: FetchRules, settings: Settings) -> None:
    if rules.browser:
        find_browser(settings)
