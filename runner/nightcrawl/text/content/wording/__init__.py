"""The shape of one language's cues. The patterns themselves are in the modules beside this one."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """A kind of page. Where a page shows several, the earliest here names it."""

    CHALLENGE = auto()
    MISSING = auto()
    SUBSCRIBE = auto()
    REGISTER = auto()  # a teaser, then a demand to log in
    LOGIN = auto()
    ERROR = auto()
    PLACEHOLDER = auto()  # parked domains, servers' default pages, age gates and other interstitials
    APP = auto()  # the content is to be read in an app
    CONSENT = auto()
    SHELL = auto()


@dataclass(frozen=True)
class Wording:
    """Regular expressions over one lower-case, simplified sentence.

    Each line is an alternative, and a line indented further continues the one above.
    """

    notices: Mapping[Kind, str]  # what such a page tells its reader; found anywhere in a sentence
    labels: Mapping[Kind, str]  # too common to trust inside a sentence; must be a whole line, sentence or title part
    hints: Mapping[Kind, str]  # usual on such a page, but also around real content
    symptoms: Mapping[Kind, str]  # single words of trouble, which count for little without a pointer or an excuse
    pointers: str  # "this page", "your browser": the sentence is about the visit in progress
    gates: Mapping[Kind, str]  # single words for paying or joining, which count only beside what is `withheld`
    read_on: str  # "to continue reading": beside a gate, as good as a notice
    withheld: str  # "this article", "the rest": the text that a gate keeps back
    login_names: str  # whole titles and headings of a login form
    appeals: str  # the sentence speaks to its reader, or tells them what to do
    shop_talk: str  # the vocabulary in which any wall goes on to explain itself
    bot_talk: str  # the vocabulary in which a bot check does
    bot_words: str  # plain text, split at "|": one of these is in the opening of a long bot check
    announcements: str  # the sentence is a site's word to all its visitors
    excuses: str  # the apologies and advice that go with any failure
    asides: str  # small print, which is not content
    gate_words: str  # plain text, split at "|": one of these is in every cue that can follow a teaser
    discussion: str  # the sentence explains a notice instead of giving one
    guides: str  # in a title: the page is a question or a guide
    widgets: str  # the notice is about a part of the page, such as its comments
    menu: str  # whole entries of a site's navigation
    sidebars: str  # whole headings of a list of other pages
