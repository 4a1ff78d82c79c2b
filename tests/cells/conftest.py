import pytest

from nightcrawl.sandbox import Reply, failure, found, page, prose, tool_calls
from stage import QUICK, WALL


class Scene:
    """One question, a model that follows a script, and a web on which every readable page states `FACT`."""

    QUESTION = "Can Acme export Parquet?"
    FACT = "Acme exports its records as Parquet and CSV."
    READ, LEAD, EXTRA = "https://acme.example/docs", "https://lead.example/", "https://extra.example/spec"

    def __init__(self, night):
        self.night = night
        self.text = f"See {self.EXTRA}.\n\n{self.FACT}"
        night.sandbox.search = lambda call: found(self.READ, self.LEAD)
        night.sandbox.fetch = self._fetch
        self._check_history = night.sandbox.chat

    def _fetch(self, call):
        name = call.target.rpartition("/")[2]
        if name.isdigit():
            return failure(int(name))
        return page(WALL, "Sign in") if name == "wall" else page(f"{prose(call.target[8:12], 3)}\n\n{self.text}")

    def script(self, *turns):
        """A turn is a reply, a tool call, a list of them, or a function of the call. The last is repeated."""

        def chat(call):
            if (refusal := self._check_history(call)).status != 200:
                return refusal
            taken = sum(message["role"] == "assistant" for message in call.body["messages"])
            turn = turns[min(taken, len(turns) - 1)]
            turn = turn(call) if callable(turn) else turn
            return turn if isinstance(turn, Reply) else tool_calls(*(turn if isinstance(turn, list) else [turn]))

        self.night.sandbox.chat = chat

    def submit(self, url=READ, quote=FACT, answer="Yes", claim="It exports Parquet", **value):
        return "submit_answer", {"answer": answer, "claims": [{"claim": claim, "url": url, "quote": quote}], **value}

    def link_to(self, *urls):
        self.text = " ".join([*urls, self.text])

    def asked(self, count=1, **keys):
        return [{"query": "Acme export", "question": self.QUESTION + "?" * n, **keys} for n in range(count)]

    def keys(self, **keys):
        """A script is one conversation, so the other readings are off unless a test turns them on."""
        answer = {"verify": False, "read_chars": 0} | keys.get("answer", {})
        return {"queries": self.asked(), "fetch": {"pages": 1}, "retry": QUICK} | keys | {"answer": answer}

    def play(self, *turns, **keys):
        self.script(*turns)
        return self.night.run(**self.keys(**keys))

    @property
    def outcome(self):
        (row,) = self.night.rows("queries")
        return row["verdict"], row["answer"]

    @property
    def cell(self):
        (row,) = self.night.rows("queries")
        return row["value"], row["status"]

    @property
    def turns(self):
        return self.night.sent("chat")

    def told(self, role="tool"):
        """What the latest request holds in this role."""
        return [message["content"] for message in self.turns[-1].body["messages"] if message["role"] == role]


@pytest.fixture
def scene(night):
    return Scene(night)
