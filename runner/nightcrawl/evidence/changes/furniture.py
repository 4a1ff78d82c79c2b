"""Lines that surround a page's content: menus, buttons, banners and tables of contents.

A list of links is no menu in itself, since a vendor lists its countries and its suppliers in just that way.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from nightcrawl.evidence.changes.markup import LINK, Form, Line
from nightcrawl.evidence.changes.stamps import is_stamp_under


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\W{{0,4}}(?:{phrases})\W{{0,4}}", re.IGNORECASE)


# Words that a plan's features or a policy's lists would not hold alone.
_MENU_WORD = _any_of(
    r"home(?: ?page)?|about(?: us)?|blog|careers?|jobs|contact(?: us)?|(?:log|sign) ?(?:in|on|up|out)|register|pricing"
    r"|press|news(?:room)?|company|investors|site ?map|help cent(?:er|re)|faqs?|get started|(?:main )?menu|legal"
    r"|privacy (?:policy|notice)|terms(?: of (?:use|service)| (?:and|&) conditions)?|cookies? (?:policy|notice)"
    r"|imprint|products|solutions|resources|my account|cart"
    r"|首页|主页|关于(?:我们)?|联系我们|加入我们|招聘|登[录錄]|注册|博客|新闻(?:中心|动态)?|帮助中心|网站地图|定价|控制台"
    r"|解决方案|隐私(?:政策|声明)|服务条款|用户协议|法律声明|产品(?:中心)?"
)
_LIKELY_MENU_WORD = _any_of(
    r"docs|documentation|support|help|api|security|status|features|product|customers|partners|community|events|search"
    r"|developers|downloads?|enterprise|integrations|changelog|privacy|cookies|accessibility|shop|store|forum|guides"
    r"|twitter|x|facebook|linkedin|instagram|youtube|github|tiktok|discord|rss|english|deutsch|français|español"
    r"|文档|支持|帮助|社区|价格|下载|开发者|合作伙伴|客户案例|案例|活动|搜索|微博|微信|(?:简体|繁體)?中文|日本語"
)
_BUTTON = _any_of(
    r"(?:skip|jump|go) to (?:main |the )?(?:content|navigation|footer|search)|(?:back|scroll|go|return) to (?:the )?top"
    r"|(?:toggle|open|close|show|hide) (?:main |the )?(?:menu|navigation|sidebar|search|theme|dark mode)|loading"
    r"|(?:table of )?contents|on this page|in this (?:article|section)|sommaire|inhaltsverzeichnis|índice"
    r"|(?:print|share|edit|translate|rate|copy)(?: this)? (?:page|article|post|link)(?: on \w+)?|share (?:this|on \w+)"
    r"|(?:was|is) this (?:\w+ )?(?:helpful|useful)\W*(?:yes\W*no)?|did this (?:answer your question|(?:page )?help)"
    r"|(?:(?:give|send|submit|leave)(?: us)?|thanks? (?:you )?for (?:your|the)) feedback(?: (?:about|on) this \w+)?"
    r"|(?:choose|select) (?:a |your )?(?:language|section\b.{0,30})|(?:read|learn|show|see|load|view) (?:more|less)"
    r"|(?:related|recently viewed) (?:articles|posts)|advertisement|(?:opens in a )?new (?:tab|window)|follow us"
    r"|(?:accept|reject|allow|decline|deny)(?: all(?: cookies)?| cookies)|got it|dismiss|download (?:as )?pdf"
    r"|(?:manage )?cookies? (?:settings|preferences)|manage (?:cookies|preferences)|(?:only )?necessary cookies only"
    r"|all rights reserved|your privacy choices"
    r"|跳(?:转)?[到至](?:主要)?内容|(?:返回|回到)顶部|(?:本页|文章)?目录|本页内容|打印(?:本页|此页)|分享[到至].{0,6}|加载中"
    r"|.{0,6}对[您你](?:是否)?有帮助吗?|意见反馈|(?:了解|查看|加载)更多|广告|(?:接受|拒绝)(?:全部|所有)(?: ?cookies?)?"
    r"|全部(?:接受|拒绝)|我知道了|关注我们"
)
_ANSWER = _any_of(
    r"accept|reject|decline|ok(?:ay)?|i (?:agree|accept|understand)|close|yes|no|接受|同意|拒绝|关闭|是|否"
)
_APPEAL = re.compile(
    r"\W{0,4}(?:(?:new|webinar|event)\W{1,3})?(?:(?:subscribe|sign up) (?:to|for) (?:our|the) (?:\w+ )?(?:newsletter|blog)"
    r"|(?:install|download|get|try|open in) (?:the|our) (?:\w+ ){0,3}app\b|follow us on|we(?:['’]re| are) hiring"
    r"|join (?:us (?:at|for|in)|our (?:\w+ )?(?:webinar|newsletter|community))|(?:chat|talk) with us"
    r"|订阅(?:我们的)?(?:邮件|新闻|资讯)|(?:扫码|扫一扫|扫描二维码)|下载.{0,8}app|关注.{0,8}公众号)"
    r"|.*(?:[.!|:—–-] (?:register (?:now|today)|save your (?:seat|spot)|watch now)|立即报名)\W{0,4}$",
    re.IGNORECASE,
)
_USES_COOKIES = re.compile(r"\b(?:we|site|website) uses? (?:\w+ )?cookies|使用 ?cookie", re.IGNORECASE)
_ASKS_CONSENT = re.compile(r"by (?:clicking|continuing|using)|accept|experience|继续|点击|体验", re.IGNORECASE)
_TERMS = re.compile(
    r"[$€£¥￥%]|\b(?:not|no|never|sell|sold|shar(?:e|ing)|must|free|only|fees?|prices?|ends?|until|before|within|days"
    r"|months|years|usd|eur)\b|n['’]t|[不元折]|出售|共享|免费|截止",
    re.IGNORECASE,
)
_TO_THIS_PAGE = re.compile(r"[\s>*+#\d.\\-]{0,30}+\[[^\n]{0,300}?\]\(#[^\s)]{1,300}+\)[\s*_]*")
_SEPARATOR = re.compile(r" ?[|·•»›｜] ?| [/>] |(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
_FIGURE = re.compile(r"[\d$€£¥￥%✓✔✗✘✅❌]|[.:。：]$")
_LONGEST_ITEM = 32
_LONGEST_APPEAL = 140
_LONGEST_BANNER = 400
_MOST_COOKIE_LINES = 4  # a page with more is about cookies
_FEWEST_LINKS_ON_TOP = 3


class Furniture:
    """Judges the lines of one page, each in its place. Only lines that changed are asked about."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._in_menu: dict[int, bool] = {}

    def holds(self, at: int) -> bool:
        text, raw, form, _ = self._lines[at]
        if len(text) > _LONGEST_BANNER or form in (Form.ROW, Form.CODE):
            return False
        above = self._lines[at - 1].text if at else ""
        if is_stamp_under(above, text) or _BUTTON.fullmatch(text):
            return True
        if _ANSWER.fullmatch(text):
            return any(self._asks(near) for near in range(max(0, at - 2), at))
        if "](#" in raw and form is not Form.HEADING and _TO_THIS_PAGE.fullmatch(raw) and raw.count("](") == 1:
            return self._is_in_contents(at)
        if len(text) <= _LONGEST_APPEAL and _APPEAL.match(text) and not _TERMS.search(text):
            return True
        return self._is_cookie_banner(at) or self._is_in_menu(at)

    def _asks(self, at: int) -> bool:
        text = self._lines[at].text
        return self._is_cookie_banner(at) or bool(_BUTTON.fullmatch(text) and re.search("help|useful|帮助", text))

    def _is_in_contents(self, at: int) -> bool:
        """An entry names a line of the page, or stands among other entries."""
        near = [*self._lines[max(0, at - 1) : at], *self._lines[at + 1 : at + 2]]
        return any("](#" in line.raw for line in near) or self._lines[at].text in self._headings

    def _is_cookie_banner(self, at: int) -> bool:
        text = self._lines[at].text
        if len(text) > _LONGEST_BANNER or not _USES_COOKIES.search(text) or _TERMS.search(text):
            return False
        has_button = any(_BUTTON.match(line.text) for line in self._lines[at + 1 : at + 3] if len(line.text) < 80)
        return has_button or (bool(_ASKS_CONSENT.search(text)) and self._cookie_lines <= _MOST_COOKIE_LINES)

    def _is_in_menu(self, at: int) -> bool:
        if at not in self._in_menu:
            if not (items := _items(self._lines[at])):
                return False
            start, end, form = at, at + 1, self._lines[at].form
            if len(items) == 1:
                while start and self._goes_with(start - 1, at):
                    start -= 1
                while end < len(self._lines) and self._goes_with(end, at):
                    end += 1
            is_menu = (len(items) > 1 or form is not Form.HEADING) and self._is_menu(start, end)
            self._in_menu |= dict.fromkeys(range(start, end), is_menu)
        line = self._lines[at]
        return self._in_menu[at] or (_is_links(line) and bool(_MENU_WORD.fullmatch(line.text)))

    def _goes_with(self, at: int, other: int) -> bool:
        line, like = self._lines[at], self._lines[other]
        return line.form is like.form and len(_items(line)) == 1 and _is_links(line) == _is_links(like)

    def _is_menu(self, start: int, end: int) -> bool:
        if start and self._lines[start - 1].text.endswith((":", "：")):
            return False
        items = [item for line in self._lines[start:end] for item in _items(line)]
        sure = sum(bool(_MENU_WORD.fullmatch(item) or _BUTTON.fullmatch(item)) for item in items)
        likely = sum(bool(_LIKELY_MENU_WORD.fullmatch(item)) for item in items)
        is_on_top = end <= self._content_start < len(self._lines)
        if is_on_top and len(items) >= _FEWEST_LINKS_ON_TOP and sure + likely and _is_links(self._lines[start]):
            return True
        return sure >= 2 and 2 * (sure + likely) >= len(items)

    @cached_property
    def _content_start(self) -> int:
        is_content = (line.form is Form.HEADING or not _items(line) for line in self._lines)
        return next((at for at, starts in enumerate(is_content) if starts), len(self._lines))

    @cached_property
    def _cookie_lines(self) -> int:
        return sum("ookie" in line.text for line in self._lines)

    @cached_property
    def _headings(self) -> set[str]:
        return {line.text for line in self._lines if line.form is Form.HEADING}


def _is_links(line: Line) -> bool:
    return "](" in line.raw and not any(map(str.isalnum, LINK.sub("", line.raw)))


def _items(line: Line) -> list[str]:
    """The line's entries, if it could be part of a menu."""
    if len(line.text) > _LONGEST_BANNER or _FIGURE.search(line.text):
        return []
    if _is_links(line) and line.raw.count("](") > 1:
        items = [link[1].strip("* ") for link in LINK.finditer(line.raw) if not link[1].startswith("!")]
    else:
        items = [item for item in _SEPARATOR.split(line.text) if item]
    return items if all(len(item) <= _LONGEST_ITEM for item in items) else []
