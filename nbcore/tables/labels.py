"""When two spellings are one label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_INVISIBLE = dict.fromkeys(map(ord, "\x00\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_WHOLE_WITH_POINT = re.compile(r"(-?\d+)\.0+")
_TYPOGRAPHIC = str.maketrans("’‘“”–", "''\"\"-")
_FINAL_STOP = re.compile(r"(?<=\w[^\W\d])\.$")
_SPELLED_OUT = {"y": "yes", "n": "no"}
_LETTER_PAIRS = ({"s", "no"}, {"j", "no"}, {"t", "f"}, {"m", "f"})


def label_text(value: object) -> str:
    """Return a value as a label: single spaces, composed accents, and 1.0 as 1."""
    text = unicodedata.normalize("NFC", " ".join(str(value).translate(_INVISIBLE).split()))
    if not isinstance(value, str) and (whole := _WHOLE_WITH_POINT.fullmatch(text)):
        return whole[1]
    return text


def label_key(value: object) -> str:
    """Return the key that all spellings of one label share.

    >>> label_key(" Yes ") == label_key("YES"), label_key(1.0) == label_key("1")
    (True, True)
    """
    key = unicodedata.normalize("NFKC", label_text(value)).casefold().translate(_TYPOGRAPHIC)
    key = _FINAL_STOP.sub("", key)
    whole = _WHOLE_WITH_POINT.fullmatch(key)
    return whole[1] if whole else _SPELLED_OUT.get(key, key)


def commonest_spellings(labels: Sequence[str], counts: Sequence[int]) -> list[str]:
    """Return, for each label, the commonest of the spellings that share its key."""
    totals: Counter[str] = Counter()
    for label, count in zip(labels, counts, strict=True):
        totals[label] += count
    keys = {label: label_key(label) for label in totals}
    # In a set of one-letter codes a and A may differ, but y and Y never do.
    letters = [label for label in totals if len(label) == 1 and label.isalpha()]
    found = set(keys.values())
    are_answers = "yes" in found and {keys[letter] for letter in letters} <= {"yes", "no"}
    if not are_answers and not any(found <= pair for pair in _LETTER_PAIRS):
        keys |= {letter: letter for letter in letters}
    winners: dict[str, str] = {}
    for label, _ in totals.most_common():
        winners.setdefault(keys[label], label)
    return [winners[keys[label]] for label in labels]


def natural_order(label: str) -> tuple[float, list[str | int], str]:
    """Sort key: numbers by value, then words, with "week 2" before "week 10"."""
    value = float(label) if re.fullmatch(r"-?\d+(\.\d+)?", label) else float("inf")
    parts = re.split(r"(\d{1,18})", label.casefold())
    return value, [int(part) if place % 2 else part for place, part in enumerate(parts)], label


def shape_of(cell: str) -> str:
    """Return a cell's pattern of letters and digits.

    >>> shape_of("INV-2024/17")
    'A-0/0'
    """
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "A", cell[:40]))


def name_words(name: object) -> list[str]:
    """Split a column name such as customerID or order_no into lower-case words."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold())


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())
