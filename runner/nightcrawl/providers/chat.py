"""A model behind any OpenAI-compatible server. They differ most in their errors, and in how they count tokens."""

import json
import re
from dataclasses import replace

from nightcrawl.providers.base import Endpoint, error_message
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Failure, Reply, Turn, Usage, Weights
from nightcrawl.text.storable import storable
from nightcrawl_db.enums import Billing

CONTENT_REFUSED = "Content Exists Risk"
"""DeepSeek's words for a request that its content filter stops."""

_MOST_TOKENS = 10**8
_INTERRUPTED = ("insufficient_system_resource", "aborted", "abort", "error")
_TELLING_FIELDS = ("param", "code", "type", "n_ctx", "n_prompt_tokens")
_SECONDS = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?)s")
_SAYS_NOTHING = ("invalid_request_error", "error", "")

# "Quota" and "billing" alone will not do: several servers use those words for a limit per minute.
_NO_BALANCE = re.compile(
    r"insufficient[_ ](?:user_)?(?:quota|balance|credits?|funds)|billing_(?:hard_limit|not_active)|arrearage"
    r"|exceeded_current_quota|balance is (?:too low|insufficient)|(?:have any|all available|out of) credits"
    r"|credits are depleted|budget_exceeded|余额不足|欠费"
)
# With a status other than 429, a limit that is reached and is not one of size is one of money.
_SPENT_LIMIT = re.compile(r"(?:usage|spend|spending|key|credit|budget|daily|weekly|monthly) (?:limit|cap)")
_PER_MINUTE = re.compile(r"allocated quota exceeded|per min|\b[tr]pm\b")
_BAD_KEY = re.compile(r"api[_ ]key (?:not valid|expired)|(?:incorrect|invalid)[_ ]api[_ -]?key|api_key_invalid")
_NO_SUCH_MODEL = re.compile(r"model_not_found|model not exist|invalid[_ ]model|unknown model|not a valid model")
# Some servers call these their own failure, with a 5xx. Only another request can succeed.
_REQUEST_AT_FAULT = re.compile(
    r"context[_ ](?:length|size|window)|(?:prompt|input) is too long|--jinja|input was flagged"
    r"|exceed_context|tools param|param=tools|tool use|response_format|json.schema|system role|roles must alternate"
    r"|(?:not support|unsupported|no endpoints found)[^.]{0,40}tool"
    r"|tool[^.]{0,40}(?:not supported|unsupported)"
)


class Chat(Endpoint):
    def __init__(self, options: Body) -> None:
        self._options = options

    def request(self, payload: str) -> Request:
        """The user's options are added only here, so they are never stored. The request's own fields come first."""
        if self._options:
            payload = json.dumps(self._options | json.loads(payload), ensure_ascii=False)
        return Request("/chat/completions", payload)

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        usage = _usage(response.body.get("usage"))
        billing = Billing.BILLED if usage else Billing.UNKNOWN
        match response.body.get("choices"):
            case [{"finish_reason": reason}, *_] if reason in _INTERRUPTED:
                return Reply(Failure.TEMPORARY, billing, f"The model was interrupted: {reason}", usage)
            case [{"message": dict() as message} as choice, *_]:
                turn = {"message": message, "finish_reason": choice.get("finish_reason")}
                if usage:  # they show when a server has cut the prompt short in silence
                    turn |= {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
                return Reply(Turn(clean.masked(storable(json.dumps(turn, ensure_ascii=False)))), billing, usage=usage)
        if error_message(response.body):
            # A server that keeps a queued call open has sent its 200 before it knows of the error.
            code = _error(response.body).get("code")
            status = code if type(code) is int and 400 <= code < 600 else 500
            return replace(self.refusal(replace(response, status=status), clean), billing=billing, usage=usage)
        return Reply(Failure.TEMPORARY, billing, "The model's reply has no message", usage) if usage else None

    def is_own_error(self, body: Body) -> bool:
        return error_message(body) is not None

    def failure(self, response: Response) -> Failure:
        said = f"{(error_message(response.body) or '')[:2000]} {_fields(response.body)}".lower()
        if _NO_BALANCE.search(said) and not _PER_MINUTE.search(said):
            return Failure.NO_BALANCE
        if response.status in (400, 403) and _SPENT_LIMIT.search(said) and not _REQUEST_AT_FAULT.search(said):
            return Failure.NO_BALANCE
        if response.status == 429 and said.startswith("request too large"):
            return Failure.INVALID  # it is over a whole minute's limit, so no wait will help
        if response.status in (400, 403) and _BAD_KEY.search(said):
            return Failure.BAD_KEY
        if response.status not in (401, 402, 429) and _REQUEST_AT_FAULT.search(said):
            return Failure.INVALID
        failure = super().failure(response)
        if failure is Failure.REFUSED or (failure is Failure.INVALID and _NO_SUCH_MODEL.search(said)):
            return Failure.NOT_THE_SERVICE  # it does not serve this model, and every question would fail alike
        return failure

    def refusal(self, response: Response, clean: Cleaner) -> Reply:
        response = replace(response, body=_unwrapped(response))
        reply = super().refusal(response, clean)
        reply = replace(reply, retry_after=reply.retry_after or _retry_delay(response.body))
        if reply.content is Failure.INVALID and (fields := _fields(response.body)):
            # The conversation reads these to make a request that the server takes.
            reply = replace(reply, message=f"{reply.message} [{clean.message(fields)}]")
        # The model may have run, and been billed, before its content filter spoke.
        return replace(reply, billing=Billing.UNKNOWN) if CONTENT_REFUSED in (reply.message or "") else reply


class Models(Endpoint):
    """The list of a server's models, which is free. The payload is the name of one."""

    def request(self, payload: str) -> Request:
        return Request("/models")

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        listed = response.body.get("data")
        models = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
        # A server with one model takes any name for it.
        for model in models if len(models) == 1 else [each for each in models if each.get("id") == payload]:
            # llama.cpp gives `meta` and vLLM `root`. Their `created` is only the time of the request.
            if facts := model.get("meta") or model.get("root") or model.get("created"):
                return Reply(Weights(json.dumps([model.get("id"), facts], sort_keys=True)), Billing.FREE)
        return None


def _unwrapped(response: Response) -> Body:
    """A local server may answer in plain text, and a router puts the model's own error inside its own."""
    if response.text and not response.text.startswith("<"):
        return {"message": response.text}
    match response.body:
        case {"error": {"message": str(said), "metadata": {"raw": str(raw)}} as error}:
            return {"error": {**error, "message": f"{said}: {raw}"}}
    return response.body


def _error(body: Body) -> Body:
    return error if isinstance(error := body.get("error"), dict) else body


def _retry_delay(body: Body) -> float | None:
    """Google's servers give the wait in the body."""
    details = _error(body).get("details")
    for detail in details if isinstance(details, list) else ():
        if isinstance(detail, dict) and (wait := _SECONDS.fullmatch(str(detail.get("retryDelay")))):
            return float(wait[1])
    return None


def _fields(body: Body) -> str:
    values = ((name, _error(body).get(name)) for name in _TELLING_FIELDS)
    telling = ((name, value) for name, value in values if isinstance(value, str | int) and value not in _SAYS_NOTHING)
    return ", ".join(f"{name}={value}"[:80] for name, value in telling)


def _usage(usage: object) -> Usage | None:
    if not isinstance(usage, dict):
        return None
    prompt, total = _tokens(usage.get("prompt_tokens", usage.get("input_tokens"))), _tokens(usage.get("total_tokens"))
    completion = _tokens(usage.get("completion_tokens", usage.get("output_tokens")))
    if not prompt or (completion is None and total is None):  # no prompt is empty, so a zero means "not counted"
        return None
    output = completion or 0
    reasoning = _detail(usage, "completion_tokens_details", "reasoning_tokens") or _tokens(
        usage.get("reasoning_tokens")
    )
    # Some servers bill reasoning, and leave it out of `completion_tokens`.
    if total is not None and total > prompt + output:
        output = total - prompt
    elif reasoning and reasoning > output:
        output += reasoning
    cached = _tokens(usage.get("prompt_cache_hit_tokens")) or _detail(usage, "prompt_tokens_details", "cached_tokens")
    return Usage(prompt, min(cached or 0, prompt), output)


def _detail(usage: Body, group: str, name: str) -> int | None:
    return _tokens(details.get(name)) if isinstance(details := usage.get(group), dict) else None


def _tokens(value: object) -> int | None:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= _MOST_TOKENS:
        return round(value)
    return None
