"""The manual's reference, held to the program."""

import json
import plistlib
import re
import shlex
from pathlib import Path

import pytest

import nightcrawl
from nightcrawl.cli import cli
from nightcrawl.cli.exits import Exit

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
SHARED = re.compile(r"^  (?:--db|--env-file|--sandbox|(?:-v, )?--verbose) .*\n", re.MULTILINE)


def entry(help_text):
    """A command's `--help` as the manual gives it: without what every command has, and without blank lines."""
    own = re.sub(r"(?m)^(?:Options:|  (?:-h, )?--help .*|)\n|^Usage: ", "", SHARED.sub("", help_text))
    return own.rstrip()


def manual_page(name):
    return (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", manual_page(page), re.DOTALL)[1]


def section(heading):
    return MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def test_the_manual_gives_each_command_as_its_help_does(shell):
    blocks = "\n".join(re.findall(r"```text\n(.*?)```", section("Commands"), re.DOTALL))
    shared, *entries = (text.split() for text in re.split(r"\n\n(?=nightcrawl )", blocks))
    assert {words[1] for words in entries} == set(cli.commands)
    for words in entries:
        text = shell(words[1], "--help").out
        assert words == entry(text).split(), f"Put this in docs/commands.md:\n\n{entry(text)}"
        expected = {name: [] for name in ("init", "copy", "schema", "completion")}
        expected["find"] = [word for word in shared if word != "-v,"]
        assert "".join(SHARED.findall(text)).split() == expected.get(words[1], shared)


def test_the_manual_gives_every_exit_code_and_public_name():
    assert list(map(int, re.findall(r"(?m)^\| (\d+) ", section("Exit codes")))) == list(Exit)
    assert [name for name in nightcrawl.__all__ if not re.search(rf"[` ]{name}[`(]", manual_page("python"))] == []


def test_the_python_example_runs(capsys):
    exec(example("python", "python"))
    assert capsys.readouterr().out.startswith("vendors@1 finished 2")


def test_the_lines_for_schedulers_and_clients_parse():
    client = json.loads(example("agents", "json"))["mcpServers"]["nightcrawl"]
    launchd = plistlib.loads(example("nightly", "xml").encode())["ProgramArguments"]
    for name, *words in (client["args"], launchd[1:]):
        cli.commands[name].make_context(name, words)


@pytest.mark.on("sqlite")
def test_the_manuals_status_has_the_fields_of_a_real_one(night, shell):
    def fields(status):
        return {key: list(value) if isinstance(value, dict) else None for key, value in status.items()}

    given = json.loads(example("commands", "json"))
    assert fields(given) == fields(shell("run", night.job(urls=["https://a.example/"]), "--json").json)


def test_every_command_that_the_docs_tell_a_user_to_type_parses():
    pages = [page.read_text(encoding="utf-8") for page in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]]
    scripts = "\n".join(re.findall(r"```sh\n(.*?)```", "\n".join(pages), re.DOTALL))
    lines = re.findall(r"(?m)^nightcrawl (\w[^|>\n]*)", scripts)
    assert len(lines) > 10
    for line in lines:
        name, *words = shlex.split(line, comments=True)
        cli.commands[name].make_context(name, words)
