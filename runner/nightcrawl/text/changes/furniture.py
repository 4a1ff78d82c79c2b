"""Lines that surround a page's content: menus, buttons, banners and tables of contents.

A list of links is no menu in itself, since a vendor lists its countries and its suppliers in just that way.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from nightcrawl.text.changes.markup import LINK, Form, Line
from nightcrawl.text.changes.stamps import is_stamp_under


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\W{{0,4}}(?:{phrases})\W{{0,4}}", re.IGNORECASE)


# Words that a plan's features or a policy's lists would not hold alone.
_MENU_WORD = _any_of(
    r"home(?: ?page)?|about(?: us)?|blog|careers?|(?:log|sign) ?(?:in|on|out)|pricing|press|newsroom|investors"
    r"|site ?map|help cent(?:er|re)|faqs?|(?:main )?menu|privacy (?:policy|notice)|cookies? (?:policy|notice)"
    r"|terms(?: of (?:use|service)| (?:and|&) conditions)?|imprint|solutions|my account|cart"
    r"|首页|主页|关于(?:我们)?|加入我们|招聘|登[录錄]|博客|新闻(?:中心|动态)|帮助中心|网站地图|定价|产品中心"
    r"|解决方案|隐私(?:政策|声明)|服务条款|用户协议|法律声明"
)
_LIKELY_MENU_WORD = _any_of(
    r"docs|documentation|support|help|api|security|status|features|products?|customers|partners|community|events"
    r"|developers|downloads?|enterprise|integrations|changelog|privacy|cookies|accessibility|shop|store|forum|guides"
    r"|contact(?: us)?|sign ?up|register|get started|company|jobs|news|legal|resources|search"
    r"|twitter|x|facebook|linkedin|instagram|youtube|github|tiktok|discord|rss|english|deutsch|français|español"
    r"|文档|支持|帮助|社区|价格|下载|开发者|合作伙伴|客户案例|案例|活动|搜索|微博|微信|(?:简体|繁體)?中文|日本語"
    r"|联系我们|注册|控制台|产品|新闻"
)
_HEADS_CONTENTS = _any_of(
    r"(?:table of )?contents|on this page|in this (?:article|document)|jump to(?: section)?|sommaire|índice"
    r"|inhalt(?:sverzeichnis)?|(?:本页|文章)?目录|本页内容"
)
_HEADS_LINKS = _any_of(
    r"(?:related|recently viewed|popular|recent|recommended) (?:articles|posts|stories)|(?:articles )?in this section"
    r"|you (?:may|might) also like|follow us|share(?: this(?: \w+)?)?|quick links"
    r"|(?:相关|推荐|热门)(?:文章|阅读)|关注我们"
)
_CONSENT_BUTTON = (
    r"(?:accept|reject|allow|decline|deny)(?: all(?: cookies)?|(?: selected| optional)? cookies)|got it|dismiss"
    r"|necessary cookies only"
    r"|(?:manage )?cookies? (?:settings|preferences)|manage (?:cookies|preferences)"
    r"|(?:接受|拒绝)(?:全部|所有)(?: ?cookies?)?|全部(?:接受|拒绝)|我知道了"
)
_BUTTON = _any_of(
    r"(?:skip|jump|go) to (?:main |the )?(?:content|navigation|footer|search)|(?:back|scroll|go|return) to (?:the )?top"
    r"|(?:toggle|open|close|show|hide) (?:main |the )?(?:menu|navigation|sidebar|search|theme|dark mode)|loading"
    r"|(?:toggle|show|hide) (?:the )?(?:table of )?contents|(?:expand|collapse) all(?: sections)?|see contributors"
    r"|(?:print|share|edit|translate|rate|copy)(?: this)? (?:page|article|post|link|policy|document)(?: on \w+)?"
    r"|share (?:this|on \w+)|(?:link )?copied(?: to (?:the )?clipboard)?|copy to clipboard|(?:previous|next) article"
    r"|(?:still )?(?:need (?:more )?help|have (?:more )?questions)\?(?: submit a request)?|submit a request"
    r"|(?:how can we|what can we do to) improve(?: it| this \w+)?|sorry to hear that|(?:thumbs|vote) (?:up|down)"
    r"|(?:expand_(?:more|less)|open_in_new|(?:keyboard_)?arrow_[a-z_]{2,12}|chevron_(?:left|right)|content_copy)"
    r"|(?:was|is) this (?:\w+ )?(?:helpful|useful)\W*(?:yes\W*no)?|did this (?:answer your question|(?:page )?help)"
    r"|(?:(?:give|send|submit|leave)(?: us)?|thanks? (?:you )?for (?:your|the)) feedback(?: (?:about|on) this \w+)?"
    r"|(?:choose|select) (?:a |your )?(?:language|section\b.{0,30})|(?:read|learn|show|see|load|view) (?:more|less)"
    r"|advertisement|opens in a new (?:tab|window)|download (?:as )?pdf|all rights reserved|your privacy choices"
    r"|跳(?:转)?[到至](?:主要)?内容|(?:返回|回到)顶部|打印(?:本页|此页)|分享[到至].{0,6}|加载中"
    r"|.{0,6}对[您你](?:是否)?有帮助吗?|意见反馈|(?:了解|查看|加载)更多"
    rf"|(?:(?:{_CONSENT_BUTTON})\W{{0,4}}){{1,4}}"
)
_CONSENTS = re.compile(rf"\W{{0,4}}(?:{_CONSENT_BUTTON}|(?:accept|ok|i agree|接受|同意)\W*$)", re.IGNORECASE)
_ANSWER = _any_of(
    r"accept|reject|decline|ok(?:ay)?|i (?:agree|accept|understand)|close|yes|no|接受|同意|拒绝|关闭|是|否"
)
_APPEAL = re.compile(
    r"\W{0,4}(?:(?:new|webinar|event)\W{1,3})?"
    r"(?:(?:subscribe|sign up) (?:to|for) (?:our|the) (?:\w+ )?(?:newsletter|blog)"
    r"|follow us on|we(?:['’]re| are) hiring"
    r"|(?:install|download|get|try|open in) (?:the|our) (?:\w+ ){0,3}app\b(?! to )"
    r"|join (?:us (?:at|for|in)|our (?:\w+ )?(?:webinar|newsletter|community))"
    r"|订阅(?:我们的)?(?:邮件|新闻|资讯)|(?:扫码|扫一扫|扫描二维码)(?:关注|下载)|下载.{0,8}app$|关注.{0,8}公众号)"
    r"|.*(?:[.!|:—–-] (?:register (?:now|today)|save your (?:seat|spot)|watch now)|立即报名)\W{0,4}$",
    re.IGNORECASE,
)
_USES_COOKIES = re.compile(r"\b(?:we|site|website) uses? (?:\w+ )?cookies|使用 ?cookie", re.IGNORECASE)
_ASKS_CONSENT = re.compile(r"by (?:clicking|continuing)|\baccept\b|\bgot it|继续(?:浏览|使用|访问)|点击", re.IGNORECASE)
_PROMISES_EXPERIENCE = re.compile(r"(?:experience(?: on our (?:web)?site)?|体验)\W*$", re.IGNORECASE)
# A banner that holds one of these may be telling the reader something.
_TERMS = re.compile(
    r"[$€£¥￥%]|\b(?:not|no|never|sell|sold|shar(?:e|ing)|must|free|only|fees?|prices?|ends?|until|before|within|days"
    r"|months|years|usd|eur|deadline|closes?|cancel|refunds?|data|third|required?)\b|n['’]t"
    r"|[不元折]|出售|共享|免费|截止|第三方",
    re.IGNORECASE,
)
_PRICE = re.compile(r"[$€£¥￥] ?\d|\d ?[€%元]")
_TO_A_SECTION = re.compile(r"[\s>*+\d.\\-]{0,30}+\[[^\n]{0,300}?\]\(([^\s)#]{0,300}+)#[^\s)]{1,300}+\)[\s*_]*")
_SEPARATOR = re.compile(r" ?[|·•»›｜] ?| [/>—] |(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
_FIGURE = re.compile(r"[\d$€£¥￥%✓✔✗✘✅❌]|[.:。：]$")
_LONGEST_ITEM = 32
_LONGEST_APPEAL = 140
_LONGEST_BANNER = 400
_MOST_LINES_ABOVE_A_TITLE = 8
_MOST_COOKIE_LINES = 4  # a page with more is about cookies


class Furniture:
    """Judges the lines of one page, each in its place. Only lines that changed are asked about."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._in_menu: dict[int, bool] = {}

    def holds(self, at: int) -> bool:
        line = self._lines[at]
        if len(line.text) > _LONGEST_BANNER or line.form in (Form.ROW, Form.CODE):
            return False
        if is_stamp_under(self._lines[at - 1].text if at else "", line.text, is_title=at == 1):
            return True
        if _PRICE.search(line.text):
            return False
        # A plain item of a list is a feature or a clause, whatever it says.
        may_be_button = line.form is not Form.BULLET or _is_links(line)
        return (
            (may_be_button and self._is_button_or_banner(at))
            or self._is_in_contents(at)
            or self._is_in_menu(at)
            or at in self._under_a_title
            or self._is_above_the_title(at)
        )

    def _is_above_the_title(self, at: int) -> bool:
        """A site's name or a banner, as a link before the page's first heading."""
        line = self._lines[at]
        return (
            at < self._title
            and _is_links(line)
            and len(line.text) <= _LONGEST_APPEAL
            and not (_TERMS.search(line.text) or any(map(str.isdigit, line.text)))
        )

    def _is_button_or_banner(self, at: int) -> bool:
        text = self._lines[at].text
        if _ANSWER.fullmatch(text):
            return any(self._asks(near) for near in range(max(0, at - 2), at))
        is_appeal = len(text) <= _LONGEST_APPEAL and _APPEAL.match(text) and not _TERMS.search(text)
        return bool(is_appeal or _BUTTON.fullmatch(text)) or self._is_cookie_banner(at)

    def _asks(self, at: int) -> bool:
        text = self._lines[at].text
        return self._is_cookie_banner(at) or bool(_BUTTON.fullmatch(text) and re.search("help|useful|帮助", text))

    def _is_cookie_banner(self, at: int) -> bool:
        text = self._lines[at].text
        if len(text) > _LONGEST_BANNER or not _USES_COOKIES.search(text) or _TERMS.search(text):
            return False
        if any(_CONSENTS.match(line.text) for line in self._lines[at + 1 : at + 3] if len(line.text) < _LONGEST_APPEAL):
            return True
        is_at_an_end = at in (0, len(self._lines) - 1)
        is_like_one = _ASKS_CONSENT.search(text) or (is_at_an_end and _PROMISES_EXPERIENCE.search(text))
        return bool(is_like_one) and self._cookie_lines <= _MOST_COOKIE_LINES

    def _is_in_contents(self, at: int) -> bool:
        """An entry names a heading of the page, or stands among other links to its sections."""
        line = self._lines[at]
        link = line.form is not Form.HEADING and line.raw.count("](") == 1 and _TO_A_SECTION.fullmatch(line.raw)
        if not link:
            return False
        near = [*self._lines[max(0, at - 1) : at], *self._lines[at + 1 : at + 2]]
        return line.text in self._headings or (not link[1] and any("](#" in other.raw for other in near))

    def _is_in_menu(self, at: int) -> bool:
        line = self._lines[at]
        if at not in self._in_menu:
            if not (items := _items(line)) or (line.form is Form.HEADING and len(items) == 1):
                return False
            start, end = at, at + 1
            while len(items) == 1 and start and self._goes_with(start - 1, line):
                start -= 1
            while len(items) == 1 and end < len(self._lines) and self._goes_with(end, line):
                end += 1
            menu = self._menu_within(start, end)
            self._in_menu |= {place: place in menu for place in range(start, end)}
        return self._in_menu[at] or (_is_links(line) and bool(_MENU_WORD.fullmatch(line.text)))

    def _goes_with(self, at: int, like: Line) -> bool:
        line = self._lines[at]
        return line.form is like.form and len(_items(line)) == 1 and _is_links(line) == _is_links(like)

    def _menu_within(self, start: int, end: int) -> range:
        """The part of a run of short lines that is a menu."""
        is_on_top = end <= self._content_start
        if is_on_top and _is_links(self._lines[start]):
            return range(start, end)
        items = [(at, item) for at in range(start, end) for item in _items(self._lines[at])]
        sure = {item for _, item in items if _MENU_WORD.fullmatch(item)}
        known = [at for at, item in items if item in sure or _LIKELY_MENU_WORD.fullmatch(item)]
        is_introduced = start and self._lines[start - 1].text.endswith((":", "："))
        is_a_bar_of_links = end - start == 1 and _is_links(self._lines[start])
        if is_introduced or len(sure) < 2 or (2 * len(known) < len(items) and not is_a_bar_of_links):
            return range(0)
        # A list of countries may run straight into the footer.
        return range(known[0], known[-1] + 1 if end < len(self._lines) and not is_on_top else end)

    @cached_property
    def _under_a_title(self) -> set[int]:
        """A title such as "On this page" or "Related articles", with the entries below it."""
        found: set[int] = set()
        belongs: Callable[[Line], bool] | None = None
        for at, line in enumerate(self._lines):
            if belongs and line.form is not Form.HEADING and belongs(line):
                found |= {at - 1, at}
            elif len(line.text) > _LONGEST_ITEM:
                belongs = None
            elif _HEADS_CONTENTS.fullmatch(line.text):
                belongs = self._names_a_section
            else:
                belongs = _is_links if _HEADS_LINKS.fullmatch(line.text) else None
        return found

    def _names_a_section(self, line: Line) -> bool:
        return line.text in self._headings or (_is_links(line) and "#" in line.raw)

    @cached_property
    def _content_start(self) -> int:
        """Lines of links above it are a menu, unless the page has no prose at all."""
        if not any(len(line.text) > _LONGEST_APPEAL and not _is_links(line) for line in self._lines):
            return 0
        is_content = (not (_is_links(line) or _is_short_label(line)) for line in self._lines)
        return next((at for at, starts in enumerate(is_content) if starts), 0)

    @cached_property
    def _title(self) -> int:
        """The place of the first heading that is no link, if no prose comes before it."""
        for at, line in enumerate(self._lines[:_MOST_LINES_ABOVE_A_TITLE]):
            if not _is_links(line) and (line.form is Form.HEADING or len(line.text) > _LONGEST_ITEM):
                return at if line.form is Form.HEADING else 0
        return 0

    @cached_property
    def _cookie_lines(self) -> int:
        return sum("ookie" in line.text for line in self._lines)

    @cached_property
    def _headings(self) -> set[str]:
        return {line.text for line in self._lines if line.form is Form.HEADING}


def _is_links(line: Line) -> bool:
    return "](" in line.raw and not any(map(str.isalnum, LINK.sub("", line.raw)))


def _is_short_label(line: Line) -> bool:
    return bool(_BUTTON.fullmatch(line.text) or _MENU_WORD.fullmatch(line.text)) and line.form is not Form.HEADING


def _items(line: Line) -> list[str]:
    """The line's entries, if it could be part of a menu."""
    if len(line.text) > _LONGEST_BANNER or _FIGURE.search(line.text):
        return []
    if _is_links(line) and line.raw.count("](") > 1:
        items = [link[1].strip("* ") for link in LINK.finditer(line.raw) if not link[1].startswith("!")]
    else:
        items = [item for item in _SEPARATOR.split(line.text) if item]
    return items if all(len(item) <= _LONGEST_ITEM for item in items) else []
