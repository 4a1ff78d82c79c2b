"""Words that change by themselves: date stamps, counters and tracking ids.

A date is a stamp only beside a label that says so. "Effective", "until" and "expires" are no such labels.
"""

import re

_MONTH = (
    r"(?:jan(?:uary?|vier)?|feb(?:ruary?|rero)?|mar(?:ch|s|zo)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?"
    r"|(?:sept|nov|d[eé][cz])emb(?:er|re)|o[ck]t(?:ober|obre|ubre)?|nov|dec|février|märz|a[vb]ril|mai|mayo|juin|juillet"
    r"|ju[nl]io?|août|enero|agosto|(?:sept|nov|dic)iembre)\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_TIME = (
    r"\d{1,2}[:：]\d\d(?:[:：]\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t|cet)\b)?(?:[+-]\d\d:?\d\d)?"
)
_YEAR = r"(?:19|20)\d\d"
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
    rf"(?:{_MONTH},? {_YEAR}|{_MONTH}[ /-]?{_DAY}(?: ?[,/-]? ?{_YEAR})?"
    rf"|(?:the )?{_DAY}[ /-]?(?:(?:day )?of |de )?{_MONTH}(?:,?[ /-]?(?:de )?{_YEAR})?|{_YEAR},? {_MONTH}(?: {_DAY})?"
    rf"|{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.,] ?{_YEAR}|\d\d?/\d\d?/\d\d|\d\d?/{_YEAR}"
    r"|[\d〇零一二三四五六七八九【】]{4,6} ?年 ?[\d一二三四五六七八九十【】]{1,4} ?月"
    r"(?: ?[\d一二三四五六七八九十【】]{1,4} ?日)?)"
    rf"(?:(?:t|,? (?:at |- )?)?{_TIME})?(?!\d)"
)
_AGO = (
    r"(?:(?:about |over )?(?:\d{1,3}|an?|one|a few) (?:second|sec|minute|min|hour|hr|day|week|month|year)s? ago"
    r"|\d{1,2} ?(?:秒|分钟)前|just now|刚刚)"
)
# Without a label, "30 天前" may mean 30 days before something.
_WHEN = rf"(?:{_DATE}|{_AGO}|\d{{1,3}} ?(?:小时|天|周|个月|年)前|(?:today|yesterday|今天|昨天)(?:,? ?(?:at )?{_TIME})?)"
_DONE = r"(?:updated|modified|revised|reviewed|edited|published|changed|amended|checked|generated|refreshed)"
_DOCUMENT = r"(?:(?:th(?:is|ese) (?:[\w-]+ ){1,4}(?:was|were|ha(?:s|ve) been) |(?:this )?(?:page|article|document) ))?"
_OPENS = r"(?:^|(?<=[(（|·•–—-] )|(?<=[(（|·•]))"
_CLOSES = r"(?=$| ?[|·•.,，。)）(（–—-]| by\b| \S{2,4}[:：])"
_COLON = r"(?: (?:on|at|in|as of))? ?[:：–-]? ?"
_SURE_LABEL = (
    rf"(?:\b{_DOCUMENT}(?:date (?:of )?(?:the )?)?(?:last|latest|most recent(?:ly)?)[ -]"
    rf"(?:{_DONE}|update|revision|modification|review)(?: date| time| (?:of|to) th(?:is|ese)(?: [a-z]+){{1,3}}?)?"
    r"|(?:本页面?|本文|页面)?(?:最后|最近|上次|最新)(?:一次)?(?:更新|修改|修订|编辑)(?:日期|时间|于)?"
    r"|derni[eè]re (?:mise à jour|modification)(?: le| en date du)?"
    r"|(?:zuletzt|letzte) (?:aktualisier|ge?änder)\w+(?: am)?"
    rf"|última (?:actualización|modificación|atualização)|最終更新日?){_COLON}"
)
# These are labels only when they and their date stand alone: "Changed on 1 March, plans will cost more" is no stamp.
_LABEL = (
    rf"{_OPENS}(?:{_DOCUMENT}(?:date )?(?:{_DONE}|posted|retrieved|printed|rendered|revision)(?: date)?"
    r"|(?:本页面?|本文|页面|版本)?(?:更新|修改|修订|编辑|生成)(?:日期|时间|于)|发[布表](?:时间|于)"
    rf"|(?:version )?mise? à jour(?: le)?|version (?:du|vom|of)|stand){_COLON}"
)
_ID = r"(?=[\w.:-]{0,40}\d)[a-z\d][\w.:-]{5,200}+"
_COUNT = r"\d[\d,.]{0,12}+"
# These three take a while to compile, so `re` does it when they are first used.
_STAMP = (
    rf"(?im){_SURE_LABEL}{_WHEN}|{_LABEL}{_WHEN}(?!, [a-z]){_CLOSES}"
    rf"|(?:\b(?:current|server) time|当前时间){_COLON}(?:{_DATE}|{_TIME})"
    rf"|(?:(?:copyright|版权所有) ?(?:©|\(c\))?|©) ?{_YEAR}(?: ?[-–—~] ?{_YEAR})?(?!\d)"
    rf"|(?:^|(?<=[·•] )){_AGO}(?=$| [·•])"
    # A clock's reading has odd seconds, and a time that someone chose has not.
    r"|\d{4}-\d\d-\d\dt\d\d:\d\d:(?!00|59)\d\d(?:\.\d+)?(?:z|[+-]\d\d:?\d\d)?"
    r"|(?:\b(?:request|ray|trace|session|visitor|correlation|tracking|build)[ _-]?id|(?:请求|会话|追踪) ?id"
    rf"|\bcsrf[ _-]?token|\bnonce) ?[:：=#]? ?{_ID}"
    r"|^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{17,20})$"
    r"|^(?:page )?(?:generated|rendered) in \d{1,4}\.\d{2,9} ?(?:ms|s|seconds)\b"
    r"|\b\d{1,3}[ -]min(?:ute)?s? read\b"
    rf"|\b{_COUNT}(?: out of {_COUNT})? (?:people |users )?found this (?:article |page )?(?:helpful|useful)"
    # A round number may be a plan's limit.
    r"|(?:^|(?<=[·•] ))\d[\d,]{1,12}+(?<![05]) (?:views|likes|comments|shares)(?=$| [·•])"
    r"|(?:阅读|浏览|点赞)(?:量|数|次数) ?[:：] ?\d{1,9}+(?<!00)(?: ?次)?(?=$| )"
    r"|\((?:link )?opens? in (?:a )?new (?:tab|window)\)|\((?:link is external|external link)\)"
)
_HEADS_A_STAMP = (
    rf"(?i)(?:{_SURE_LABEL}|{_LABEL}|(?:privacy|cookies?|use) (?:policy|notice|statement)"
    r"|terms of (?:use|service)|隐私政策)$"
)
_IS_DATE = rf"(?i){_WHEN}\.?"
_CUES = re.compile(
    r"updat|modifi|revis|review|edited|publish|changed|amended|checked|generated|refreshed|posted|retrieved|printed"
    r"|rendered|t time|r time|copyright|©| ago|just now|\dt\d|id\b|token|nonce| read|found this|views|likes|comments"
    r"|shares|à jour|version|stand\b|letzt|última|new tab|new window|external|-[\da-f]{12}|\d{17}"
    r"|更新|修[改订]|编辑|生成|发[布表]|当前|版权|[秒钟]前|刚刚|阅读|浏览|点赞"
)
_MAY_VARY = re.compile(r"[\d(刚天年]|ago|now|day")
_NAMES_A_DOCUMENT = re.compile(r"(?:policy|terms|conditions|agreement|guidelines|政策|协议|条款)$", re.IGNORECASE)
_COPYRIGHT = re.compile(
    rf"(?i:(?:copyright|版权所有) ?(?:©|\(c\))?|©) ?{_YEAR}(?: ?[-–—] ?{_YEAR})?,?(?: [A-Z&][\w&.,-]{{0,30}}){{0,5}}"
    r"(?i: all rights reserved\.?)?"
)
_LONGEST_LABEL = 60


def stamps_in(text: str) -> list[tuple[int, int]]:
    """The span of each, with its label."""
    spans: list[tuple[int, int]] = []
    start = 0
    # The full pattern is slow, so it runs only on the lines that hold one of its words.
    for line in text.split("\n"):
        if _MAY_VARY.search(line) and _CUES.search(line.lower()):
            spans += ((start + stamp.start(), start + stamp.end()) for stamp in re.finditer(_STAMP, line))
        start += len(line) + 1
    return spans


def is_stamp_under(above: str, line: str, *, is_title: bool) -> bool:
    """Whether the line is only a date, under a stamp's label or a policy's title. `is_title` is said of `above`."""
    if len(above) > _LONGEST_LABEL or not re.fullmatch(_IS_DATE, line):
        return False
    return bool(re.search(_HEADS_A_STAMP, above) or (is_title and _NAMES_A_DOCUMENT.search(above)))


def is_copyright(line: str) -> bool:
    """A notice that names a year and an owner, and no more."""
    return bool(_COPYRIGHT.fullmatch(line))


def starts_with_a_month(text: str) -> bool:
    return bool(re.match(rf"{_MONTH}(?!\w)", text, re.IGNORECASE))
