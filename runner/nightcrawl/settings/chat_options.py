"""The fields that the user adds to every request to a model, and those that they may not add."""

import json
from typing import Annotated

from pydantic import BeforeValidator, JsonValue

_FORBIDDEN = {
    "the job's answer.model names the model": "model models route fallbacks",
    "the job's answer.max_tokens limits a reply": (
        "max_tokens max_completion_tokens max_output_tokens max_new_tokens n_predict num_predict"
    ),
    "it would change what the model is given": (
        "messages prompt input system instructions documents chat_template truncate_prompt_tokens "
        "tools tool_choice functions function_call"
    ),
    "the reply could not be read": (
        "stream stream_options response_format grammar json_schema structured_outputs guided_json guided_regex "
        "guided_choice guided_grammar echo"
    ),
    "a call could cost more than is reserved for it": (
        "n n_cmpl best_of prediction modalities audio plugins web_search_options search_parameters enable_search "
        "data_sources"
    ),
}
# Some servers take a name in any case, or in camel case.
_WHY_NOT = {name.replace("_", ""): (name, why) for why, names in _FORBIDDEN.items() for name in names.split()}
_GROUPS = ("options", "extrabody", "generationconfig")  # in which some servers take the same fields
_USUAL_TIERS = ("auto", "default", "flex")


def _options(text: str) -> dict[str, JsonValue]:
    try:
        options = json.loads(text)
        json.dumps(options, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        options = None
    if not isinstance(options, dict):
        raise ValueError('must be a JSON object, such as {"reasoning_effort": "none"}. In a shell, put it in \'...\'')
    _check(options)
    return options


def _check(options: dict[str, JsonValue]) -> None:
    for typed, value in options.items():
        name = typed.casefold().replace("_", "")
        if name in _WHY_NOT:
            raise ValueError("cannot set {}, since {}. Remove it".format(*_WHY_NOT[name]))
        if name == "servicetier" and value not in _USUAL_TIERS:
            raise ValueError(f"can set service_tier only to one of {', '.join(_USUAL_TIERS)}, since others cost more")
        if name in _GROUPS and isinstance(value, dict):
            _check(value)


ChatOptions = Annotated[dict[str, JsonValue], BeforeValidator(_options)]
