"""When two spellings are one label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from nbcore.tables.languages import without_accents


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


# As label keys: in lower case, with no accents.
YES = vocabulary("yes true si ja oui sim да так tak ano evet igen kylla ναι da 是 はい")
NO = vocabulary("no false nein non nao нет ні nie ne nee nej hayır nem ei οχι nu 否 いいえ")

_INVISIBLE = dict.fromkeys(map(ord, "\x00\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_WHOLE_WITH_POINT = re.compile(r"(-?\d+)\.0+")
_TYPOGRAPHIC = str.maketrans("’‘“”–", "''\"\"-")
_FINAL_STOP = re.compile(r"(?<=\w[^\W\d])\.$")
# A spreadsheet saves its TRUE and FALSE in the user's language.
_SPELLED_OUT = (
    {"y": "yes", "n": "no"}
    | dict.fromkeys(vocabulary("verdadero verdadeiro vero vrai wahr waar prawda истина"), "true")
    | dict.fromkeys(vocabulary("falso faux falsch onwaar fałsz ложь"), "false")
)
_LETTER_PAIRS = ({"s", "n"}, {"j", "n"}, {"t", "f"}, {"m", "f"})


def label_text(value: object) -> str:
    """Return a value as a label: single spaces, composed accents, and 1.0 as 1."""
    text = unicodedata.normalize("NFC", " ".join(str(value).translate(_INVISIBLE).split()))
    if not isinstance(value, str) and (whole := _WHOLE_WITH_POINT.fullmatch(text)):
        return whole[1]
    return text


def label_key(value: object) -> str:
    """Return the key that all spellings of one label share.

    >>> label_key(" Sí ") == label_key("SI"), label_key(1.0) == label_key("1")
    (True, True)
    """
    key = without_accents(_accented_key(value))
    return _SPELLED_OUT.get(key, key)


def _accented_key(value: object) -> str:
    key = unicodedata.normalize("NFKC", label_text(value)).casefold().translate(_TYPOGRAPHIC)
    whole = _WHOLE_WITH_POINT.fullmatch(key)
    return whole[1] if whole else _FINAL_STOP.sub("", key)


def commonest_spellings(labels: Sequence[str], counts: Sequence[int]) -> list[str]:
    """Return, for each label, the commonest of the spellings that share its key."""
    totals: Counter[str] = Counter()
    for label, count in zip(labels, counts, strict=True):
        totals[label] += count
    keys = {label: label_key(label) for label in totals}
    # An accent may be left out, but two different accents make two words, as má and mà.
    accented = {_accented_key(label) for label in totals if without_accents(label) != label}
    forms = Counter(key for key in map(without_accents, accented) if key not in YES)
    keys |= {label: _accented_key(label) for label in totals if forms[keys[label]] > 1}
    keys |= _keys_of_letters(keys)
    winners: dict[str, str] = {}
    for label, _ in totals.most_common():
        winners.setdefault(keys[label], label)
    return [winners[keys[label]] for label in labels]


def _keys_of_letters(keys: dict[str, str]) -> dict[str, str]:
    """In a set of one-letter codes a and A may differ. Beside Sí and No, S and s are Sí."""
    letters = {label: label.lower() for label in keys if len(label) == 1 and label.isalpha()}
    words = {key for label, key in keys.items() if label not in letters}
    used, initials = set(letters.values()), {"y": "yes", "n": "no"}
    initials |= {key[0]: key for key in sorted(words & (YES | NO))}
    if used <= initials.keys() and (words & YES or "y" in used):
        return {letter: initials[lower] for letter, lower in letters.items()}
    is_pair = words <= {"no"} and any(used <= pair for pair in _LETTER_PAIRS)
    return {letter: keys[letter] if is_pair else letter for letter in letters}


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
    """Split a column name such as customerID or Código_barrio into plain lower-case words."""
    spaced = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", without_accents(str(name)))
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def unique_names(names: Sequence[str]) -> list[str]:
    """Name blank columns by their place, and number the later ones of a repeated name."""
    taken, result = set(names), []
    seen: set[str] = set()
    for place, written in enumerate(names, start=1):
        name, copy = written or f"Column {place}", 1
        base = name
        while name in seen or (name != written and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        seen.add(name)
        result.append(name)
    return result


def match_names(names: Sequence[str], wanted: Sequence[str]) -> dict[str, str]:
    """Pair a file's column names with wanted ones: exactly, or else ignoring case and spaces."""

    def loosely(name: str) -> str:
        return label_key(name).replace(" ", "").replace("_", "")

    pairs = {name: name for name in set(names).intersection(wanted)}
    free = {loosely(name): name for name in wanted if name not in pairs}
    for name in names:
        if free and name not in pairs and loosely(name) in free:
            pairs[name] = free.pop(loosely(name))
    return pairs
