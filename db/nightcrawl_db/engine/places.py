"""Where files are kept when the user names no place."""

from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    return user_data_path("nightcrawl", appauthor=False)


def default_file(*, sandbox: bool) -> Path:
    return data_folder() / ("sandbox.db" if sandbox else "nightcrawl.db")
