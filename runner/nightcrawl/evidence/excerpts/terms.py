"""Text as terms: lightly stemmed words, and overlapping pairs of characters where words are not spaced."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from nightcrawl.evidence.excerpts.folding import normalize

MAX_TERM_LENGTH = 64

# Han, kana and Hangul, without the punctuation that their blocks hold.
_CJK = (
    "\u3005\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
    "\U00020000-\U0002a6df\U0002a700-\U0002b738"
)
_CJK_RUN = re.compile(f"[{_CJK}]+")
_WORD = re.compile(rf"[^\W_{_CJK}]+")
_TOKEN = re.compile(f"({_WORD.pattern})|({_CJK_RUN.pattern})")
_COMMON_VARIANTS = [(mark, unicodedata.normalize("NFKC", mark)) for mark in "，：；！？（）…\u00a0\u3000"]
_OPERATOR = re.compile(r'(?<![^\s(])(?:-["“][^"”]*["”]?|-\S+|(?:site|lang|after|before):\S*)')

_VOWEL = re.compile("[aeiouy]")
_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiouy][^aeiouwxy]")

_ENGLISH_STOP_TEXT = """
a about after again all also am an and any are aren as at be because been before being between both but by can cannot
could d did didn do does doesn doing don during each either for from had has have having he her here him his how i if
in into is isn it its just ll m many may me might more most much must my no nor not of on once only onto or other our
over please re s shall she should so some such t tell than that the their them then there these they this those through
to too under until upon ve versus very via vs was wasn we were what when where whether which while who whom whose why
will with within would you your
"""
_STOP_WORDS = frozenset(_ENGLISH_STOP_TEXT.split())
_CHINESE_STOP_WORD = re.compile(
    "[为為]什[么麼]|是?什[么麼]|怎[么麼][样樣]?|怎[样樣]|如何|是否|能否|可否|是不是|有[没沒]有|能不能|可以|有?哪[些个個里裡种種]"
    "|是?多少|[请請][问問]|[关關][于於]|[对對][于於]|以及|或者|[还還]是|[这這那][个個些]|一[个個下些]|[我你他它][们們]"
    "|(?<!目)的|[吗嗎呢]"
)

WEAK_CHARACTERS = frozenset("是在了和与與及或有能会會要把被对對从從为為于於之也都就这這那我你他它吧啊")
"""Stop words when alone, yet parts of real words too (在线, 性能), so a run is never split at them."""


def index_terms(text: str) -> list[str]:
    """Every term of a text, in order. A term holds only letters and digits."""
    terms: list[str] = []
    for word, run in _TOKEN.findall(fold(text)):
        if word:
            terms.append(_stem(word[:MAX_TERM_LENGTH]))
        else:
            terms += _pairs(run)
    return terms


def search_terms(text: str) -> list[str]:
    """The distinct terms of what a user typed, without stop words unless nothing else is left."""
    return _distinct_terms(_keywords(fold(text))) or list(dict.fromkeys(index_terms(text)))


def query_terms(query: str) -> list[str]:
    """The distinct terms of a query, without operators and stop words. There may be none."""
    return _distinct_terms(query_keywords(query))


def query_keywords(query: str) -> list[str]:
    """What `query_terms` is made from: distinct stems, and CJK runs not yet cut into pairs."""
    return list(dict.fromkeys(_keywords(fold(without_operators(query)))))


def without_operators(query: str) -> str:
    """The query's own words, as typed."""
    return " ".join(word for word in _OPERATOR.sub(" ", query).split() if word != "OR")


def is_cjk(term: str) -> bool:
    """Whether a term or keyword is in a script that is indexed by pairs of characters."""
    return _CJK_RUN.match(term) is not None


def fold(text: str) -> str:
    """Remove differences of case and width."""
    if text.isascii():
        return text.lower()
    # NFKC skips text that is already normal, which a Chinese page is once these few marks are replaced.
    for mark, plain in _COMMON_VARIANTS:
        text = text.replace(mark, plain)
    # Folding İ leaves a combining dot, which would split its word.
    return normalize("NFKC", text).casefold().replace("\u0307", "")


def occurrences(term: str, folded: str) -> Iterator[int]:
    """The offsets at which a term stands in folded text, found without tokenising the rest."""
    anywhere = is_cjk(term)
    # Stemming changes no letter but a last e or y, so every form of a word starts with this.
    start = term[:-1] if len(term) > 2 and term[-1] in "ey" else term
    at = folded.find(start)
    while at >= 0:
        if anywhere or _is_word_at(term, folded, at):
            yield at
        at = folded.find(start, at + 1)


def _is_word_at(stem: str, folded: str, at: int) -> bool:
    if at and _WORD.match(folded, at - 1, at):
        return False
    word = _WORD.match(folded, at, at + MAX_TERM_LENGTH)
    return word is not None and _stem(word[0]) == stem


def _keywords(folded: str) -> Iterator[str]:
    for word, run in _TOKEN.findall(folded):
        if word:
            if word not in _STOP_WORDS:
                yield _stem(word[:MAX_TERM_LENGTH])
            continue
        for piece in _CHINESE_STOP_WORD.split(run):
            # A character stranded by a stop word is not in the index by itself, so it could never be found.
            if (len(piece) > 1 or piece == run) and not WEAK_CHARACTERS.issuperset(piece):
                yield piece


def _distinct_terms(keywords: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(term for each in keywords for term in (_pairs(each) if is_cjk(each) else [each])))


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)] or [run]


@lru_cache(maxsize=32_768)
def _stem(word: str) -> str:
    """Strip inflections, much as Porter's first and last steps do, and the -ion of a noun made from a verb."""
    if len(word) < 4 or not (word.isascii() and word.isalpha()) or word == "news":
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "sis")) and not (word.endswith("us") and len(word) > 4):
        word = word[:-1]
    if word.endswith(("tion", "ssion")) and len(word) > 7:
        return word[:-3]
    root = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if root != word and len(root) > 1 and _VOWEL.search(root) and not word.endswith("eed"):
        if len(root) > 3 and root[-1] == root[-2] and root[-1] not in "flsz":
            return root[:-1]
        return root + "e" if _SHORT_SYLLABLE.fullmatch(root) else root
    # The e of a short word stays, or "plane" would be "plan".
    if word.endswith("e") and len(word) > 3 and not _SHORT_SYLLABLE.fullmatch(word[:-1]):
        return word[:-1]
    return word
