"""What invented pages state about a vendor, so that a rehearsal fills a sheet. All pages on one vendor agree."""

import re

from nightcrawl.sandbox.seeded_random import SeededRandom

_VENDOR = re.compile(r"[A-Z]\w*(?: (?![A-Z]{3}|Parquet)[A-Z]\w*)*|[^\x00-\x7f]+(?= )")
# By the words of a topic: what may be said of it, and what may stand for {}.
_FACTS = {
    "backup|retention": (
        "{vendor} keeps backups of customer data for {}, after which they are deleted.",
        ("thirty (30) days", "14 days", "90 days", "35 days", "seven days", "one year"),
    ),
    "pric|cost": ("The {vendor} Team plan costs {} per seat per month.", ("$12", "$19.50", "$29", "$45", "$8")),
    "export": (
        "{vendor} {}.",
        (
            "can export all records as Parquet or CSV",
            "can export all records as CSV, JSON or Parquet",
            "can export all records as CSV, but does not offer Parquet export",
            "plans to export all records as Parquet from next year",
        ),
    ),
    "processors": (
        "{vendor} uses {}.",
        (
            "sub-processors, and names them on request",
            "these sub-processors: Tarn Hosting, Wren Mail and Sedge Pay",
            "these sub-processors: Fell Cloud and Sedge Pay",
        ),
    ),
    "audit": (
        "{vendor} was last audited for SOC 2 on {}.",
        ("3 March 2026", "January 19, 2026", "2025-11-28", "12 June 2026", "August 7, 2025"),
    ),
    r"\blaw": ("The terms of {vendor} are governed by {} law.", ("Irish", "Swiss", "English", "Delaware")),
    "备份|保留": ("{vendor}的备份数据保留{}，到期后自动删除。", ("三十天", "十四天", "90天", "七天")),
    "价格|收费": ("{vendor}团队版的价格为每人每月{}元。", ("49", "99", "一百二十", "1,600")),
    "导出": ("{vendor}{}导出 Parquet 格式的数据。", ("支持", "可以", "不支持")),
}


def fact_on(topic: str) -> str | None:
    """For a topic that opens with a vendor's name, and asks what buyers often ask."""
    if vendor := _VENDOR.match(topic):
        for words, (sentence, fillings) in _FACTS.items():
            if re.search(words, topic[vendor.end() :], re.IGNORECASE):
                return sentence.format(SeededRandom(f"{vendor[0]} {words}").pick(fillings), vendor=vendor[0])
    return None
