"""Filler about an imaginary valley: it reads as real prose, and answers no research question."""

from functools import lru_cache

from nightcrawl.sandbox.seeded_random import SeededRandom

_PARAGRAPHS = 4096
_ENGLISH = (
    ("The ferry keeper", "A travelling weaver", "The miller's niece", "An old beekeeper", "The village baker"),
    ("counted", "sketched", "carried", "mended", "gathered", "painted", "borrowed"),
    ("willow baskets", "copper lanterns", "clay jugs", "woollen blankets", "oak barrels", "paper kites"),
    ("before the autumn fair", "beside the stone bridge", "while the fog lifted", "on the path to the orchard"),
)
_CHINESE = (
    ("渡口的船夫", "路过的织布匠", "磨坊主的侄女", "年迈的养蜂人", "村里的面包师"),
    ("清点了", "描画了", "搬来了", "修补了", "收拢了", "擦亮了", "借走了"),
    ("只柳条篮", "盏铜灯笼", "个陶水罐", "条羊毛毯", "只橡木桶", "只纸风筝"),
    ("秋天的集市开张之前", "在那座老石桥旁边", "晨雾渐渐散去的时候", "沿着通往果园的小路"),
)


def prose(seed: str, paragraphs: int = 6) -> str:
    """English text that passes the content check. The same seed gives the same text."""
    return "\n\n".join(filler(SeededRandom(seed), paragraphs, chinese=False))


def filler(chance: SeededRandom, paragraphs: int, *, chinese: bool) -> list[str]:
    """Different paragraphs from a fixed stock, since picking one is far cheaper than writing it."""
    first, odd_step = chance.below(_PARAGRAPHS), 2 * chance.below(_PARAGRAPHS // 2) + 1
    return [_paragraph((first + index * odd_step) % _PARAGRAPHS, chinese) for index in range(paragraphs)]


@lru_cache(maxsize=2 * _PARAGRAPHS)
def _paragraph(number: int, chinese: bool) -> str:
    chance = SeededRandom(f"paragraph {number}")
    sentences = []
    for _ in range(5):
        who, did, what, when = (chance.pick(words) for words in (_CHINESE if chinese else _ENGLISH))
        count = 2 + chance.below(400)
        sentences.append(f"{when}，{who}{did}{count}{what}。" if chinese else f"{who} {did} {count} {what} {when}.")
    return ("" if chinese else " ").join(sentences)
