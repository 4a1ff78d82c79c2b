"""Text as terms: stemmed words, and overlapping pairs of characters where words are not spaced.

The full-text index stores these terms, so a change to them needs a migration that replaces it.
"""

import re
import threading
from collections.abc import Iterable, Iterator

import Stemmer

from nightcrawl.text import data
from nightcrawl.text.folding import fold
from nightcrawl.text.operators import without_operators
from nightcrawl.text.scripts import CJK

MAX_TERM_LENGTH = 64

_STOP_WORDS, _EXCEPTIONS = data.table("stop_words"), data.table("stems")
STOP_WORDS = frozenset(_STOP_WORDS["english"].split())
WEAK_CHARACTERS = frozenset(_STOP_WORDS["weak_characters"])
UNSTEMMED = frozenset(_EXCEPTIONS["unstemmed"].split())
_CHINESE_STOP_WORD = data.Patterns("stop_words").chinese
_STEMMED_AS = {
    form: forms[0] for forms in map(str.split, re.split("[;\n]", _EXCEPTIONS["forms"])) for form in forms[1:]
}

CJK_RUN = re.compile(f"[{CJK}]+")
_TOKEN = re.compile(rf"([^\W_{CJK}]+)|({CJK_RUN.pattern})")
_WORD_AND_NUMBER = re.compile(r"([a-z]+)([0-9]+)|([0-9]+)([a-z]+)")
_THOUSANDS = re.compile(rb",(?<=[0-9],)(?=[0-9]{3}(?![0-9]))")
_BRITISH = re.compile(r"(?<=[a-z]{3})is(?=(?:e[ds]?|ing|ations?)$)|(?<=[a-z]{3})our(?=(?:s|ed|ing|al)?$)")
_IDENTIFIER = re.compile(r"(?a)(?<![^\W_])[^\W_]+(?:\\?_[^\W_]+)+")
# NUL stays, to keep apart the texts that are read in one go.
_PUNCTUATION_TO_SPACES = bytes(code if code == 0 or code > 127 or chr(code).isalnum() else 32 for code in range(256))
# Without these most English is ASCII, which is quick to fold. Any other mark is taken out later, word by word.
_COMMON_MARKS = "。、《》「」“”‘’—–•\xa0"
_MOST_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 36  # bytes


def stemmed(text: str) -> str:
    """A text's stems and runs of Chinese, with a space on both sides of each. `SOC2` is the two stems of `SOC 2`."""
    return stemmed_each([text])[0]


def stemmed_each(texts: Iterable[str]) -> list[str]:
    """`stemmed` for many short texts, at the cost of one long one."""
    joined = " \0 ".join([text.replace("\0", " ") for text in texts])
    for mark in _COMMON_MARKS:
        joined = joined.replace(mark, " ")
    words = _THOUSANDS.sub(b"", fold(joined).encode(errors="replace")).translate(_PUNCTUATION_TO_SPACES).split()
    return f" {' '.join(filter(None, map(_STEMS.__getitem__, words)))} ".split("\0")


def index_terms(text: str) -> list[str]:
    """Every term of a text, in order. A term holds only letters and digits."""
    stems = stemmed(text)
    return (stems if stems.isascii() else CJK_RUN.sub(lambda run: " ".join(pairs(run[0])), stems)).split()


def identifiers(text: str) -> list[str]:
    """Names such as `work_mem`, as `stemmed` gives them. Each of their parts is a term too."""
    found = _IDENTIFIER.findall(" ".join([word for word in text.split() if "_" in word])) if "_" in text else []
    return stemmed_each(found) if found else []


def query_terms(query: str) -> list[str]:
    """The distinct terms of a query, without operators and stop words. There may be none."""
    return list(dict.fromkeys(term for word in keywords(without_operators(query)) for term in index_terms(word)))


def keywords(text: str, *, stop_words_too: bool = False) -> Iterator[str]:
    """The words and runs of Chinese that say what is sought, folded but not stemmed."""
    folded = _THOUSANDS.sub(b"", fold(text).encode(errors="replace")).decode()
    for word, run in _TOKEN.findall(folded):
        if stop_words_too or (word and word not in STOP_WORDS):
            yield word or run
        elif run:
            for piece in _CHINESE_STOP_WORD.split(run):
                # A character stranded by a stop word says too little.
                if (len(piece) > 1 or piece == run) and not WEAK_CHARACTERS.issuperset(piece):
                    yield piece


def is_cjk(term: str) -> bool:
    """Whether a term or keyword is in a script that is matched by pairs of characters."""
    return CJK_RUN.match(term) is not None


def pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)] or [run]


class _Stems(dict[bytes, str]):
    """The stems of what stands between spaces, remembered since most words come again."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._lock = threading.Lock()  # a stemmer keeps its word in itself

    def __missing__(self, written: bytes) -> str:
        if (text := written.decode()).isascii():
            stems = self._stem(text[:MAX_TERM_LENGTH])
        elif CJK_RUN.fullmatch(text):
            return text
        else:
            stems = " ".join([run or self._stem(word[:MAX_TERM_LENGTH]) for word, run in _TOKEN.findall(text)])
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if len(written) <= _LONGEST_REMEMBERED:
            self[written] = stems
        return stems

    def _stem(self, word: str) -> str:
        if not word.isalpha():
            joined = _WORD_AND_NUMBER.fullmatch(word)
            return " ".join(self._stem(part) for part in joined.groups() if part) if joined else word
        if word in UNSTEMMED:
            return word.removesuffix("s")
        if "is" in word or "our" in word:
            word = _BRITISH.sub(lambda found: "iz" if found[0] == "is" else "or", word)
        with self._lock:
            stem: str = self._stemmer.stemWord(_STEMMED_AS.get(word, word))
        return stem


_STEMS = _Stems()
