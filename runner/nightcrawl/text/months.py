"""The names of the months."""

from nightcrawl.text import data

_NAMES = data.table("numbers")["months"].split()
MONTHS = {name[:length]: n for n, name in enumerate(_NAMES, 1) for length in (9, 3)} | {"sept": 9}
"""In lower-case English, whole and cut short."""
MONTH = f"(?:{'|'.join(MONTHS)})"
