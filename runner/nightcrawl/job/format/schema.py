"""The JSON Schema of a job, for editors and agents. The reader is more lenient, and checks more."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from nightcrawl.job.crawl import Crawl
from nightcrawl.job.format.keys import JOB, KEYS, Key
from nightcrawl.job.rules import AnswerRules, FetchRules, Output, Rules, WatchRules
from nightcrawl.job.search import Search

SCHEMA_FILE = Path(__file__).with_name("job.schema.json")

_REQUIRED = {"a query": "query", "a crawl": "url", "an output": "path", "rows": "file"}
_ROW = {"type": "object", "additionalProperties": {"type": ["string", "number", "boolean", "null"]}}


def job_schema() -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Nightcrawl job",
        **_section(JOB),
        "anyOf": [{"required": [key]} for key in ("queries", "urls", "crawl")],
        "definitions": {_name(name): _section(name) for name in KEYS if name != JOB},
    }


def _name(section: str) -> str:
    return section.rpartition(" ")[2]


def _section(name: str) -> dict[str, Any]:
    # Durations are held as seconds, which a job may not type, so `retry` shows only its count.
    defaults = {
        "search": asdict(Search("")),
        "fetch": FetchRules().model_dump(),
        "retry": Rules().retry.model_dump(include={"attempts"}),
        "answer": AnswerRules().model_dump(),
        "watch": WatchRules().model_dump(),
        "a crawl": asdict(Crawl()),
        "an output": Output(path="").model_dump(include={"raw"}),
    }.get(name, {})
    properties = {word: _property(key, defaults.get(word)) for word, key in KEYS[name].items()}
    required = {"required": [_REQUIRED[name]]} if name in _REQUIRED else {}
    return {"type": "object", "properties": properties, "additionalProperties": False, **required}


def _property(key: Key, default: object) -> dict[str, Any]:
    forms = [dict(key.schema)] if key.schema else []
    if key.section:
        forms.append({"$ref": f"#/definitions/{_name(key.section)}"})
    if key.section == "rows":
        forms.append({"type": "array", "items": _ROW})
    # One value stands for a list of one, and a key with no value keeps its default.
    if key.is_list:
        forms.append({"type": "array", "items": {"anyOf": list(forms)} if key.section else forms[0]})
    if len(forms) > 1 or key.section:
        shape: dict[str, Any] = {"anyOf": [*forms, {"type": "null"}]}
    elif "enum" in key.schema:
        shape = {"enum": [*key.schema["enum"], None]}
    else:
        shape = {**key.schema, "type": [*key.schema["type"], "null"]}
    return {
        "description": key.about,
        **shape,
        **({"default": default} if isinstance(default, str | float | int) else {}),
    }
