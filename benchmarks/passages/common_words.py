"""Prints text/data/common_words.txt, from JSON Lines on stdin with the `text` of one English page each."""

import json
import sys
from collections import Counter

from nightcrawl.text.terms import stemmed

SHARES = (0.64, 0.32, 0.16, 0.08, 0.04)

if __name__ == "__main__":
    pages = [set(stemmed(json.loads(line)["text"]).split()) for line in sys.stdin]
    holders = Counter(stem for stems in pages for stem in stems if stem.isascii() and stem.isalpha())
    print(f"# A share of {len(pages)} web pages, and the stems that at least that share has. See docs/passages.md.")
    for share in SHARES:
        stems = sorted(stem for stem, count in holders.items() if count >= share * len(pages))
        for start in range(0, len(stems), 14):
            print(share, *stems[start : start + 14])
        holders = Counter({stem: count for stem, count in holders.items() if stem not in stems})
