import signal

import pytest
from click.testing import CliRunner

from nightcrawl.cli import cli
from stage import Said


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Type a command in this process, which spares an interpreter's start, and check its exit code."""
    monkeypatch.chdir(tmp_path)

    def command(*words, code=0, stdin=None):
        handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
        try:
            result = CliRunner().invoke(
                cli, list(map(str, words)), stdin, prog_name="nightcrawl", catch_exceptions=False
            )
        finally:
            for number, handler in handlers.items():
                if signal.getsignal(number) is not handler:
                    signal.signal(number, handler)
        assert result.exit_code == code, result.output
        return Said(result.exit_code, result.stdout, result.stderr)

    return command
