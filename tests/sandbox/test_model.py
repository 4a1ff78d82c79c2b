import json

import pytest

from nightcrawl.cells.model.prompt import asked
from nightcrawl.cells.model.tools import offered
from nightcrawl.job import ValueKind, ValueType
from nightcrawl.sandbox import Call, Sandbox, prose
from nightcrawl.sandbox.validation import target_of

TOOLS = [{"type": "function", "function": {"name": name}} for name in ("search_library", "fetch_page", "submit_answer")]
FACT = "Acme exports its records as Parquet."
PAGE = f'<page url="https://a.example/?a&b" title="A">\n{prose("a")}\n\nIt rains. {FACT} It snows.\n</page>'
LEAD = '<lead url="https://b.example/?a&b">Acme exports Parquet, says this summary.</lead>'


def opening(evidence):
    return [{"role": "user", "content": f"Question: Can Acme export Parquet?\n\n{evidence}"}]


def ask(messages, **fields):
    body = {"model": "deepseek-flash", "messages": messages, "tools": TOOLS, **fields}
    return Sandbox().chat(Call("chat", target_of("chat", body), body, 1, 0))


def step(messages, answer="Nothing."):
    message = ask(messages).body["choices"][0]["message"]
    (call,) = message["tool_calls"]
    messages += [message, {"role": "tool", "tool_call_id": call["id"], "content": answer}]
    return call["function"]["name"], json.loads(call["function"]["arguments"])


def test_it_quotes_the_sentence_that_fits_and_says_what_it_is():
    name, arguments = step(opening(PAGE))
    assert name == "submit_answer" and "stand-in" in arguments["answer"]
    assert arguments["claims"] == [{"claim": FACT, "url": "https://a.example/?a&b", "quote": FACT}]


def test_without_a_page_it_tries_the_library_then_a_lead_then_gives_up():
    messages = opening(LEAD)
    assert step(messages) == ("search_library", {"query": "Can Acme export Parquet?"})
    assert step(messages) == ("fetch_page", {"url": "https://b.example/?a&b"})
    assert step(messages)[1]["claims"] == []


def test_it_quotes_a_page_that_a_tool_gave_it():
    messages = opening(LEAD)
    step(messages, PAGE)
    assert step(messages)[1]["claims"][0]["quote"] == FACT


def test_it_submits_when_told_to():
    messages = opening(LEAD)
    step(messages)
    messages.append({"role": "user", "content": "Call submit_answer now."})
    assert step(messages)[0] == "submit_answer"


def test_a_forced_tool_is_refused_while_thinking():
    assert ask(opening(PAGE), tool_choice="required").status == 400
    assert ask(opening(PAGE), tool_choice=TOOLS[0]).status == 400
    assert ask(opening(PAGE), tool_choice="required", thinking={"type": "disabled"}).status == 200


def test_history_must_keep_its_reasoning_and_answer_each_tool_call():
    messages = opening(LEAD)
    step(messages)
    assert [ask(messages).status, ask(messages[:2]).status, ask(messages[::2]).status] == [200, 400, 400]
    del messages[1]["reasoning_content"]
    assert "reasoning_content" in ask(messages).body["error"]["message"]


def test_usage_grows_with_the_prompt_and_stays_within_max_tokens():
    short, long = (ask(opening(evidence), max_tokens=10).body["usage"] for evidence in (LEAD, PAGE))
    assert short["prompt_tokens"] < long["prompt_tokens"] and long["completion_tokens"] == 10


@pytest.mark.parametrize(
    ("question", "kind", "choices", "value"),
    [
        ("For how many days does Acme keep backups?", "number", (), 30),
        ("Can Acme export Avro?", "boolean", (), False),
        ("When was Acme last audited?", "date", (), "2026-03-03"),
        ("What does Acme export?", "list", (), ["CSV", "JSON"]),
        ("Which law governs Acme?", "choice", ("Swiss", "Irish"), "Irish"),
    ],
)
def test_it_gives_a_value_of_the_type_that_is_asked_for(question, kind, choices, value):
    facts = "Acme keeps backups for thirty days. Acme does not export Avro. Acme was last audited on 3 March 2026."
    facts += " Acme does export these: CSV and JSON."
    wanted = ValueType(ValueKind(kind), choices)
    shown = f'<page url="https://a.example/">\n{facts} Irish law governs Acme.\n</page>\n\n{asked(question, wanted)}'
    tools = offered(wanted, searches_the_web=True)
    (call,) = ask([{"role": "user", "content": shown}], tools=tools).body["choices"][0]["message"]["tool_calls"]
    assert json.loads(call["function"]["arguments"])["value"] == value
