"""The JSON Schema of a job, for editors and agents. The reader is more lenient, and checks more."""

from pathlib import Path
from typing import Any

from nightcrawl.job.format.keys import SECTIONS, JobKeys, QueryKeys, RowsKeys
from nightcrawl.job.format.section import Key, Section

SCHEMA_FILE = Path(__file__).with_name("job.schema.json")

_ROW = {"type": "object", "additionalProperties": {"type": ["string", "number", "boolean", "null"]}}


def job_schema() -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Nightcrawl job",
        **_section(JobKeys),
        "anyOf": [{"required": [key]} for key in ("queries", "urls", "crawl")],
        "definitions": {_name(section): _section(section) for section in SECTIONS if section is not JobKeys},
    }


def _name(section: type[Section]) -> str:
    return section.title().rpartition(" ")[2]


def _section(section: type[Section]) -> dict[str, Any]:
    properties = {name: _property(key) for name, key in section.job_keys().items()}
    # A query's defaults are whatever the job's `search` says.
    for name, field in section.model_fields.items() if section is not QueryKeys else ():
        # A duration is held as seconds, which a job may not type.
        is_duration = isinstance(field.default, float) and "maximum" not in properties[name]
        if name in properties and isinstance(field.default, str | float | int) and not is_duration:
            properties[name]["default"] = field.default
    required = {"required": [section.main[0]]} if section.main else {}
    return {"type": "object", "properties": properties, "additionalProperties": False, **required}


def _property(key: Key) -> dict[str, Any]:
    forms = [dict(key.schema)] if key.schema else []
    if key.section:
        forms.append({"$ref": f"#/definitions/{_name(key.section)}"})
    if key.section is RowsKeys:
        forms.append({"type": "array", "items": _ROW})
    # One value stands for a list of one, and a key with no value keeps its default.
    if key.is_list:
        forms.append({"type": "array", "items": {"anyOf": list(forms)} if key.section else forms[0]})
    if len(forms) > 1 or key.section:
        return {"description": key.about, "anyOf": [*forms, {"type": "null"}]}
    if "enum" in key.schema:
        return {"description": key.about, "enum": [*key.schema["enum"], None]}
    return {"description": key.about, **key.schema, "type": [*key.schema["type"], "null"]}
