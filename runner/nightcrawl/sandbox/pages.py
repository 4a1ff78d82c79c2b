"""The invented web. A page follows from its URL alone, because a resumed run meets a new sandbox."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from nightcrawl.sandbox.facts import fact_on
from nightcrawl.sandbox.prose import filler
from nightcrawl.sandbox.scenes import Call, Reply, failure, page
from nightcrawl.sandbox.seeded_random import SeededRandom
from nightcrawl.text.terms import is_cjk
from nightcrawl.text.urls import Address, parse_url


class InventedPage(NamedTuple):
    """A page's title and unescaped text."""

    title: str
    text: str


class _Wording(NamedTuple):
    notice: str
    unrelated_title: str
    findings: tuple[str, ...]
    walls: dict[str, InventedPage]


_ENGLISH = _Wording(
    notice="The Nightcrawl sandbox invented this text for {host}. None of it is true.",
    unrelated_title="Notes from the valley",
    findings=(
        "On {topic}, this invented source lists {few} options, of which the newest took {many} days to prepare.",
        "An invented survey of {topic} drew {many} replies, and {few} of them described a recent change.",
        "This invented guide to {topic} sets out {few} steps, which together take about {many} minutes.",
        "In an invented trial of {topic}, {many} teams took part and all but {few} were content with the outcome.",
    ),
    walls={
        "login": InventedPage(
            "Sign in", "Please sign in to continue to this invented page.\n\nEmail\nPassword\nSign in"
        ),
        "paywall": InventedPage(
            "Subscribe", "This invented article is for subscribers only. Subscribe to continue reading."
        ),
        "captcha": InventedPage("Just a moment...", "Verify you are human to reach this invented page."),
        "gone": InventedPage("Page not found", "404. Sorry, the invented page you are looking for could not be found."),
        "broken": InventedPage("Internal Server Error", "500 Internal Server Error. This invented site hit a problem."),
        "empty": InventedPage("", "Invented site\nHome\nProducts\nAbout\nContact"),
    },
)
_CHINESE = _Wording(
    notice="本文由 Nightcrawl 沙盒为 {host} 虚构，内容均不属实。",
    unrelated_title="山谷札记",
    findings=(
        "关于{topic}，这份虚构的资料列出了{few}种做法，其中最新的一种筹备了{many}天。",
        "一项关于{topic}的虚构调查收到{many}份答复，其中{few}份提到了近期的变化。",
        "这份虚构的{topic}指南共分{few}步，全部完成大约需要{many}分钟。",
    ),
    walls={
        "login": InventedPage("登录", "请先登录后继续访问此虚构页面。\n\n手机号\n密码\n忘记密码"),
        "paywall": InventedPage("订阅", "本文（虚构）为付费内容，订阅后可阅读全文。"),
        "captcha": InventedPage("安全验证", "请完成安全验证后继续访问此虚构页面。拖动滑块完成拼图。"),
        "gone": InventedPage("页面不存在", "抱歉，您访问的页面不存在或已被删除。（虚构）"),
        "broken": InventedPage("服务器错误", "服务器内部错误，请稍后再试。（虚构）"),
        "empty": InventedPage("", "虚构网站\n首页\n产品\n关于我们\n联系我们"),
    },
)

_STATUSES = {"refused": 403, "missing": 404, "busy": 429}
_TRIGGER = re.compile(f"/({'|'.join([*_ENGLISH.walls, *_STATUSES, 'flaky', 'offtopic'])})(?![a-z])")
_NUMBERED = re.compile(r"/\d+-([^/]*)$")
_WORDS = re.compile(r"[^\W_]+")


def fetch(call: Call) -> Reply:
    """Answer a Fetch from the invented web."""
    address = parse_url(call.target)
    delay = 0.01 + SeededRandom(address.url).below(40) / 1000
    written = read(address)
    if isinstance(written, int):
        return failure(written, delay=delay)
    if call.attempt == 1 and _trigger(_path(address)) == "flaky":
        return failure(503, delay=delay)
    return page(written.text, written.title, delay=delay)


def read(address: Address) -> InventedPage | int:
    """The page at an address, which may be a wall, or the status with which fetching it fails."""
    path = _path(address)
    trigger = _trigger(path)
    if trigger in _STATUSES:
        return _STATUSES[trigger]
    numbered = _NUMBERED.search(path)
    topic = topic_of(unquote(numbered[1] if numbered else path))[:200] or address.host
    chinese = is_chinese(topic)
    wording = _CHINESE if chinese else _ENGLISH
    if trigger in wording.walls:
        return wording.walls[trigger]
    chance = SeededRandom(address.url)
    paragraphs = filler(chance, 3 + chance.below(4), chinese=chinese)
    title = wording.unrelated_title
    if trigger != "offtopic":
        title = topic
        finding = chance.pick(wording.findings).format(
            topic=topic, few=2 + chance.below(8), many=20 + chance.below(300)
        )
        paragraphs.insert(1 + chance.below(len(paragraphs)), fact_on(topic) or finding)
    return InventedPage(
        f"{title} | {address.host}", "\n\n".join([wording.notice.format(host=address.host), *paragraphs])
    )


def topic_of(text: str) -> str:
    """The words of a query or a path, without the marks between them."""
    return " ".join(_WORDS.findall(text))


def is_chinese(topic: str) -> bool:
    """Whether pages on this topic are written in Chinese."""
    return not topic.isascii() and any(map(is_cjk, topic))


def _path(address: Address) -> str:
    return "/" + address.url.split("/", 3)[3].partition("?")[0]


def _trigger(path: str) -> str:
    match = _TRIGGER.search(path)
    return match[1] if match else ""
