"""Reads a map of the job's tree into its `Section`, booking a fault for each key that is unknown or unusable."""

import re
from keyword import iskeyword
from typing import Any, TypeVar

from nightcrawl.job.faults import Faults, closest, shown
from nightcrawl.job.format.keys import JOB, KEYS, QueryKeys
from nightcrawl.job.format.section import Key, Section
from nightcrawl.job.yaml.nodes import Items, KeyValue, Map, Node, Scalar, as_text, is_absent, line_of

S = TypeVar("S", bound=Section)

_SETTING = re.compile(r"(?i)(?:deepseek_|nightcrawl_).*|api_?key|token|base_url|db|database|currency")


def read_section(section: type[S], node: Node | None, faults: Faults) -> S:
    name = section.title()
    if isinstance(node, Map):
        return section(**_values(section, node, faults))
    if node and not is_absent(node):
        example = "queries: [your query]" if name == JOB else f"{name}: {{{next(iter(KEYS[name]))}: ...}}"
        if isinstance(node, Items) and name != JOB:
            faults.add(node.line, f"{name} holds keys, not a list. Remove the dashes, or write {example}.")
        else:
            fix = f'Write each with a plain ":" and a space after it, as in {example}.'
            faults.add(node.line, f"{name} must be made of keys and their values. {fix}")
    return section()


def read_item(defaults: S, node: Node, faults: Faults) -> tuple[Scalar | None, S]:
    """A query, a crawl or an output: the text of its main key, and its other keys laid over the defaults."""
    if isinstance(node, Scalar):
        return node, defaults
    if isinstance(node, Map) and _holds_keys(type(defaults), node):
        return read_spelt_out(defaults, node, faults)
    return as_text(node, defaults.title(), faults), defaults


def read_spelt_out(defaults: S, node: Map, faults: Faults) -> tuple[Scalar | None, S]:
    keys, values = defaults.job_keys(), _values(type(defaults), node, faults)
    main = next(iter(keys))
    if main not in node.entries:
        if not any(closest(name, [main], likeness=0.6) for name in node.entries if name not in keys):
            faults.add(node.line, defaults.if_missing)
    elif is_absent(node.entries[main][1]):
        faults.add(line_of(node, main), f"{main} is blank. Give it a value.")
    return values.pop(main, None), defaults.model_copy(update=values) if values else defaults


def _holds_keys(section: type[Section], node: Map) -> bool:
    """Whether the map is not text such as `Acme: pricing` or `{question}` without its quotes."""
    if len(node.entries) != 1:
        return bool(node.entries)
    ((name, (_, value)),) = node.entries.items()
    if node.flow and isinstance(value, Scalar) and value.plain and not value.value:
        return False
    return name in section.job_keys() or bool(closest(name, section.job_keys(), likeness=0.8))


def _values(section: type[Section], node: Map, faults: Faults) -> dict[str, Any]:
    keys, values = section.job_keys(), {}
    for name, (line, typed) in node.entries.items():
        if name not in keys:
            faults.add(line, f"{shown(name)} is not a key of {section.title()}. {_fix_for(name, section.title())}")
        elif (value := _value(keys[name], KeyValue(name, line, typed, faults))) is not None:
            values[f"{name}_" if iskeyword(name) else name] = value
    return values


def _value(key: Key, entry: KeyValue) -> Any:
    if key.reader:
        return key.reader(entry)
    if not key.section:
        return key.read(entry)
    # A section such as `answer` may be switched on or off in one word.
    if key.schema and isinstance(entry.node, Scalar) and entry.node.value:
        return key.section() if key.read(entry) else None
    return read_section(key.section, entry.node, entry.faults)


def _fix_for(key: str, section: str) -> str:
    if key == "notify":
        return "When to send a message goes under `watch:`. Where to send it is the setting NIGHTCRAWL_NOTIFY."
    if key == "key":
        return "A row's key goes under `rows:`, beside `file`. An API key goes in the environment or an --env-file."
    if _SETTING.fullmatch(key):
        return "A job file cannot change the account's settings; put it in the environment or an --env-file."
    if re.match(r"\w+[:：=]", key):
        return 'Put a plain ":" and a space between the key and its value.'
    match = closest(key, KEYS[section], likeness=0.6)
    # A key such as `count` is more likely meant for the whole job than for one item.
    home = min((name for name, keys in KEYS.items() if key in keys), key=lambda name: name.startswith("a "), default="")
    if section == QueryKeys.title() and key in ("search", "fetch"):
        return "Put `pages` and the keys of `search` straight under `query`, lined up with it."
    if home == JOB:
        return "Move it to the start of its line."
    if home and not (match and match.startswith(key[:4])):
        return f"It belongs in {home}." if " " in home else f"Move it under `{home}:`, indented."
    return f"Did you mean {match}?" if match else f"Remove it, or use one of: {', '.join(KEYS[section])}."
