"""MathML on one line, with the marks that keep its figures apart: 10^6, 1/2, √2."""

import re

from selectolax.lexbor import LexborNode

# For each element, its children in order, each after its mark.
_MARKS = {
    **dict.fromkeys(("msup", "mover"), ("", "^")),
    **dict.fromkeys(("msub", "munder"), ("", "_")),
    **dict.fromkeys(("msubsup", "munderover"), ("", "_", "^")),
    "mfrac": ("", "/"),
    "mroot": ("", "^(1/"),
}
_BETWEEN = {"mtable": "; ", "mtr": ", ", "mfenced": ", "}
_ONE_TERM = re.compile(r"[\d.,]++|[^\W\d]++|.|\([^()]*+\)")
_UNSEEN = dict.fromkeys(range(0x2061, 0x2065))  # "times" and the like, for programs
_DEEPEST = 40


def formula(node: LexborNode, depth: int = 0) -> str:
    children = [child for child in node.iter() if child.is_element_node]
    if not children or depth > _DEEPEST:
        return " " if node.tag == "mspace" else node.text().strip(" \n\t").translate(_UNSEEN)
    tag, parts = node.tag or "", [formula(child, depth + 1) for child in children if child.tag != "mphantom"]
    if len(marks := _MARKS.get(tag, ())) == len(parts):
        return "".join(mark + _term(part) for mark, part in zip(marks, parts, strict=True)) + ")" * (tag == "mroot")
    pieces = [""]
    for part in filter(None, parts):
        is_apart = pieces[-1][-1:].isdigit() and part[0].isdigit()  # 1 1/2 is not 11/2
        pieces += _BETWEEN.get(tag, " " * is_apart) if pieces[-1] else "", part
    text = "".join(pieces)
    return f"√{_term(text)}" if tag == "msqrt" else f"({text})" if tag == "mfenced" else text


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
