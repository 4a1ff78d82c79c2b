"""Words that change by themselves: date stamps, counters and tracking ids.

A date is a stamp only beside a label that says so. "Effective", "until" and "expires" are no such labels.
"""

import re

_MONTH = (
    r"(?:jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[yi]|jun|jui|jul|aug|ao[uû]|ago|sep|o[ck]t|nov|d[eéi][cz]|ene)"
    r"[a-zé]{0,7}\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_TIME = (
    r"\d{1,2}[:：]\d\d(?:[:：]\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t|cet)\b)?(?:[+-]\d\d:?\d\d)?"
)
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
    rf"(?:{_MONTH} {_DAY}(?: ?,? ?\d{{4}})?|{_DAY}[ -](?:of |de )?{_MONTH}(?:,?[ -](?:de )?\d{{4}})?|{_MONTH},? \d{{4}}"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    r"|[\d〇零一二三四五六七八九]{4} ?年 ?[\d一二三四五六七八九十]{1,2} ?月(?: ?[\d一二三四五六七八九十]{1,3} ?日)?)"
    rf"(?:(?:t|,? (?:at |- )?)?{_TIME})?(?!\d)"
)
_AGO = (
    r"(?:(?:about |over )?(?:\d{1,3}|an?|one|a few) (?:second|sec|minute|min|hour|hr|day|week|month|year)s? ago"
    r"|\d{1,3} ?(?:秒|分钟|小时|天|周|个月|年)前|just now|刚刚)"
)
_WHEN = rf"(?:{_DATE}|{_AGO}|(?:today|yesterday|今天|昨天)(?:,? ?(?:at )?{_TIME})?|{_TIME})"
_DONE = r"(?:updated?|modified|revised|revision|reviewed|edited|published|changed|amended|checked|generated|refreshed)"
_DOCUMENT = r"(?:(?:this )?(?:page|article|document|(?:privacy )?(?:policy|notice)|agreement) (?:was )?)?"
_OPENS = r"(?:^|(?<=[(（|·•] )|(?<=[(（|·•]))"
_LABEL = (
    rf"(?:\b{_DOCUMENT}(?:date (?:of )?)?(?:last|latest|most recent(?:ly)?)[ -]{_DONE}(?: date| time)?"
    rf"|{_OPENS}{_DOCUMENT}(?:date )?(?:{_DONE}|posted|retrieved|printed|rendered)(?: date)?"
    r"|\bthis page was (?:generated|rendered|built)|\b(?:current|server) time"
    r"|(?:本页面?|本文|页面)?(?:(?:最后|最近|上次|最新)(?:一次)?(?:更新|修改|修订|编辑)(?:日期|时间|于)?"
    rf"|{_OPENS}(?:版本)?(?:更新|修改|修订|编辑|生成)(?:日期|时间|于)|{_OPENS}发[布表](?:时间|于)|当前时间)"
    r"|derni[eè]re (?:mise à jour|modification)(?: le)?|zuletzt (?:aktualisiert|geändert)(?: am)?"
    r"|última (?:actualización|modificación|atualização)|最終更新日?)"
    r"(?: (?:on|at|in|as of))? ?[:：–-]? ?"
)
_YEARS = r"(?:19|20)\d\d(?: ?[-–—~] ?(?:19|20)\d\d)?(?!\d)"
_ID = r"(?=[\w.:-]{0,40}\d)[a-z\d][\w.:-]{5,200}+"
_COUNT = r"\d[\d,.]{0,12}+ ?[km万]?"
_STAMP = re.compile(
    rf"{_LABEL}{_WHEN}"
    rf"|(?:(?:copyright|版权所有) ?(?:©|\(c\))?|©) ?{_YEARS}"
    rf"|{_OPENS}{_AGO}(?=$| ?[|·•)])"
    # A clock's reading has odd seconds, and a time that someone chose has not.
    r"|\d{4}-\d\d-\d\dt\d\d:\d\d:(?!00|59)\d\d(?:\.\d+)?(?:z|[+-]\d\d:?\d\d)?"
    rf"|(?:\b(?:request|ray|trace|session|visitor|correlation|tracking|incident|build)[ _-]?id|(?:请求|会话|追踪) ?id"
    rf"|\bcsrf[ _-]?token|\bnonce) ?[:：=#]? ?{_ID}"
    r"|^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{19,20})$"
    r"|\b(?:page )?(?:generated|rendered) in [\d.]{1,12} ?(?:ms|s|seconds)\b"
    r"|\b\d{1,3}[ -]min(?:ute)?s? read\b"
    rf"|\b{_COUNT}(?: out of {_COUNT})? ?(?:people |users )?found this (?:article |page )?(?:helpful|useful)"
    # A round number may be a plan's limit.
    rf"|{_OPENS}\d[\d,]{{1,12}}+(?<!00) (?:views|likes|comments|shares)(?=$| ?[·•)])"
    rf"|(?:阅读|浏览|点赞)(?:量|数|次数) ?[:：] ?\d{{1,9}}+(?<!00)(?: ?次)?(?=$| )",
    re.IGNORECASE | re.MULTILINE,
)
_HAS_CUE = re.compile(r"\d|ago|now|day|[刚天年]", re.IGNORECASE)
_ENDS_IN_LABEL = re.compile(rf"{_LABEL}$", re.IGNORECASE)
_IS_DATE = re.compile(rf"{_WHEN}\.?", re.IGNORECASE)
_LONGEST_LABEL = 60
_CUES = re.compile(
    r"updat|modifi|revis|review|edit|publish|chang|amend|check|generat|refresh|posted|retriev|print|render|built| time"
    r"|copyright|©|ago|just now|\dt\d|id\b|token|nonce|read|found this|views|likes|comments|shares|mise à|zuletzt"
    r"|última|更新|修[改订]|编辑|生成|发[布表]|当前|版权|前|刚刚|阅读|浏览|点赞|-[\da-f]{12}|\d{19}"
)


def stamps_in(text: str) -> list[tuple[int, int]]:
    """The span of each, with its label."""
    spans: list[tuple[int, int]] = []
    start = 0
    # The full pattern is slow, so it runs only on the lines that hold one of its words.
    for line in text.split("\n"):
        if _HAS_CUE.search(line) and _CUES.search(line.lower()):
            spans += ((start + stamp.start(), start + stamp.end()) for stamp in _STAMP.finditer(line))
        start += len(line) + 1
    return spans


def is_stamp_under(label: str, line: str) -> bool:
    """Whether the line is only a date, and the line above it says that it is a stamp."""
    return len(label) <= _LONGEST_LABEL and bool(_IS_DATE.fullmatch(line) and _ENDS_IN_LABEL.search(label))
