"""The job that `init` writes."""

import json
import re

from nightcrawl.job.format.schema import SCHEMA_FILE
from nightcrawl.job.load import is_safe_name


def starter_job(name: str) -> str:
    """A commented job that runs as it is. A name that no job may have is changed to one that it may."""
    if not is_safe_name(name):
        name = re.sub(r"\W+", "-", name)[:50].strip("-") or "job"
    plain = re.fullmatch(r"\w[\w.-]*", name) and name.lower() != "null"
    text = SCHEMA_FILE.with_name("starter.yaml").read_text(encoding="utf-8")
    text = text.replace("name: NAME", f"name: {name if plain else json.dumps(name, ensure_ascii=False)}")
    return text.replace("SCHEMA", SCHEMA_FILE.as_uri(), 1)
