"""What each message says."""

from nightcrawl.output import wording
from nightcrawl.output.delivery import Delivered
from nightcrawl.output.hints import command_line
from nightcrawl.output.news import beside_the_news, summary
from nightcrawl.output.notify.fitting import Kind, Message
from nightcrawl.output.notify.items import news_items, without_mentions
from nightcrawl.output.status import Status
from nightcrawl.output.words import Words
from nightcrawl.settings import Where
from nightcrawl.watch.news import Diff
from nightcrawl_db.enums import Stop
from nightcrawl_db.runs import Run

TEST = Message(
    "Nightcrawl test", Kind.INFO, ["This is a test from `nightcrawl doctor`. Messages of runs will come here."]
)

_TO_GO_ON = {
    Stop.DEADLINE: "To finish it",
    Stop.BUDGET: "To finish it, raise the cap",
    Stop.INTERRUPTED: "To finish it",
}
_ONCE_FIXED = "Once that is fixed"


def failure(job: str, cause: str) -> Message:
    return Message(f"{job} could not start", Kind.FAILURE, [cause])


def breakdown(run: str, cause: str, resume: str) -> Message:
    return Message(f"{run} broke off", Kind.FAILURE, [cause, f"{_ONCE_FIXED}: {resume}"])


def ending(run: Run, status: Status, news: Diff, delivered: Delivered, resume: str) -> Message:
    kind, words = _kind(status, delivered), Words.of(run)
    opening = [without_mentions(status.detail)] if status.detail else []
    if status.reason:
        opening.append(f"{_TO_GO_ON.get(status.reason, _ONCE_FIXED)}: {resume}")
    opening += [f"Output failed: {failure}" for failure in delivered.failures]
    closing = [without_mentions(f"{label}: {text}") for label, text in wording.summary(status)]
    closing += [*(f"Wrote {path}" for path in delivered.written), *delivered.notices]
    title = wording.headline(status)
    if delivered.failures:
        title += f"; {wording.counted(len(delivered.failures), 'output')} failed"
    if kind is Kind.SUCCESS and news.older:
        title = run.job + words("top.colon") + summary(news, words)
    elif news.counts.has_news or (news.older and not news.is_whole):
        title += f"; {summary(news, words)}"
    if news.older:
        rest = beside_the_news(news.counts, words)
        compared = words("message.compared", run=news.run, older=news.older)
        compared += words("message.also", rest=rest) if rest else ""
        closing[:0] = [compared, *([words("news.untold", news.untold)] if news.untold else [])]
    items, more = news_items(news, words), words("message.more", command=command_line(Where(), "diff", run.name))
    return Message(title, kind, opening, items, news.counts.news, more, closing)


def _kind(status: Status, delivered: Delivered) -> Kind:
    if delivered.failures or status.under_min_coverage or (status.reason and status.reason not in _TO_GO_ON):
        return Kind.FAILURE
    return Kind.WARNING if status.reason or status.got_nothing else Kind.SUCCESS
