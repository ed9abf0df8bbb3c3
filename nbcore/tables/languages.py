"""What months, units, currencies and signs are called in each country's languages, from Babel.

Loading them all takes a third of a second, so callers ask only about what may well be one.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from datetime import date
from functools import cache

from babel import Locale, localedata
from babel.core import get_global
from babel.numbers import get_currency_symbol, get_territory_currencies

WORD = re.compile(r"[^\s\d.,/:;'’()\u200e\u200f،׳-]+")
_UNITS = re.compile(
    r"duration-(year|month|week|day|hour|minute|second)|mass-(kilo|milli)?gram|"
    r"length-(kilo|centi|milli)?meter|volume-(milli)?liter|area-square-meter"
)
# Common in typed sheets, though no standard lists them.
_TYPED_CURRENCIES = {"руб": "RUB", "рублей": "RUB", "грн": "UAH", "lei": "RON", "TL": "TRY"}
_TYPED_CURRENCIES |= {"Fr": "CHF", "RMB": "CNY", "円": "JPY", "eur": "EUR", "usd": "USD"}
# The words of "1st of May at 9:00", which Babel's patterns lack.
_FILLERS = ("st", "nd", "rd", "th", "er", "º", "of", "at", "a", "à", "às", "las", "um", "в")


@cache
def _countries() -> dict[str, list[str]]:
    """Return the official languages, the most widespread first, each with its countries."""
    found = defaultdict(list, {"en": [], "gl": ["ES"], "eu": ["ES"], "cy": ["GB"]})
    for country, languages in get_global("territory_languages").items():
        for language, about in languages.items():
            if about["official_status"] in ("official", "de_facto_official"):
                found[language].append(country)
    ordered = sorted(filter(localedata.exists, found), key=lambda code: -len(found[code]))
    return {language: found[language] for language in ordered}


@cache
def _calendar(language: str) -> dict[str, int]:
    """Return the words in a language's dates: a month's number, or 0 for "of", "Monday" ...."""
    locale = Locale.parse(language)
    patterns = [str(form) for form in locale.date_formats.values()]
    patterns += map(str, locale.datetime_formats.values())
    literals = " ".join(re.sub(r"'(.*?)'|[A-Za-z]|\{\d\}", r" \1 ", p) for p in patterns)
    words = dict.fromkeys([*WORD.findall(literals.lower()), *_FILLERS], 0)
    months = {}
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            weekdays = " ".join(locale.days[context][width].values())
            words |= dict.fromkeys(WORD.findall(weekdays.lower()), 0)
            for number, name in locale.months[context][width].items():
                parts = WORD.findall(name.lower())  # as in "de gener" and "tháng 4"
                words |= dict.fromkeys(parts, 0)
                if parts and not any(map(str.isdigit, name)):
                    months[parts[-1]] = number
    # Spreadsheets cut names to three letters, and people leave out accents.
    typed = {(s, n) for name, n in months.items() for s in (name[:3], without_accents(name))}
    uses = Counter(spelling for spelling, _ in typed)
    extra = {"de": {"mrz": 3}, "en": {"sept": 9}}.get(language, {})
    return words | {s: n for s, n in typed if uses[s] == 1} | months | extra


@cache
def _any_calendar() -> dict[str, int]:
    found: dict[str, int] = {}
    for language in _countries():
        found |= {word: n for word, n in _calendar(language).items() if not found.get(word)}
    return found


def load() -> None:
    """Load every language now, for a caller that expects a file and has the time."""
    _any_calendar()


def month_of(word: str, language: str = "") -> int | None:
    """Return a month's number, 0 for another word that dates hold, and otherwise None.

    >>> month_of("gener"), month_of("de", "ca"), month_of("listopad", "hr"), month_of("invoice")
    (1, 0, 10, None)
    """
    own = _calendar(language or "en")
    found = own[word] if word in own else _any_calendar().get(word)
    is_joined = found is None and word[0] > "\u0500" and _any_calendar().get(word[0]) == 0
    return month_of(word[1:], language) if is_joined else found  # as in 日火曜日 and בינואר


def language_of_dates(words: set[str]) -> str:
    """Return the language that knows most of these words."""
    if words <= _calendar("en").keys():
        return ""
    return max(_countries(), key=lambda language: len(words & _calendar(language).keys()))


@cache
def _meanings() -> dict[str, set[str]]:
    found = defaultdict(set, {name: {code} for name, code in _TYPED_CURRENCIES.items()})
    for language, countries in _countries().items():
        locale = Locale.parse(language)
        for country in countries:
            for code in get_territory_currencies(country, date(2015, 1, 1), date.max):
                names = locale._data["currency_names_plural"].get(code, {}).values()
                for name in (code, locale.currency_symbols.get(code, code), *map(str.lower, names)):
                    found[name.strip(".\u200f")].add(code)
        patterns = locale._data["unit_patterns"]
        for unit in filter(_UNITS.fullmatch, patterns):
            for forms in patterns[unit].values():
                for form in forms.values():
                    found[form.replace("{0}", "").strip(" .\u00a0\u202f").lower()].add(unit)
    del found["TOP"]  # far more often "TOP 10" than Tonga's money
    return dict(found)


def meanings_of(unit: str) -> set[str]:
    """Return what a unit can stand for: currency codes, or names such as "mass-kilogram"."""
    name = unit.rstrip(".")
    spellings = (name, name.lower(), name.lower().removesuffix("s"))
    return next(filter(None, map(_meanings().get, spellings)), set())


def currency_of(unit: str) -> str:
    """Return a unit as a currency's symbol, or "" if it is no currency.

    >>> currency_of("EUR"), currency_of("zł"), currency_of("kg")
    ('€', 'zł', '')
    """
    if not unit or any(unicodedata.category(sign) == "Sc" for sign in unit):
        return unit.partition("/")[0] if len(unit) < 9 else ""
    codes = [code for code in meanings_of(unit) if code.isupper()] if len(unit) > 1 else []
    symbol = get_currency_symbol(codes[0], "en") if len(codes) == 1 else unit
    return "" if not codes else unit if symbol.isalpha() else symbol


@cache
def _signs() -> dict[str, str]:
    plain = {"decimal": ".", "group": "'", "minusSign": "-", "percentSign": "%"}
    return {
        symbols[name].strip("\u200e\u200f\u061c"): sign
        for language in _countries()
        for symbols in Locale.parse(language).number_symbols.values()
        for name, sign in plain.items()
        if name in symbols
    }


@cache
def plain_sign(character: str) -> str:
    """Return the ASCII digit, space or sign that a character of a number stands for."""
    kind, plain = unicodedata.category(character), unicodedata.normalize("NFKC", character)
    if kind == "Nd":
        return str(unicodedata.decimal(character))
    if plain.isascii() or kind[0] in "LM" or kind in ("Sc", "So"):
        return plain
    typographic = {"Cf": "", "Pd": "-", "Pf": "'"}  # invisible marks, dashes and apostrophes
    return typographic[kind] if kind in typographic else _signs().get(character, character)


def without_accents(text: str) -> str:
    """Drop the accents that people leave out. In most other scripts a mark makes a new letter."""
    if text.isascii():
        return text
    parted = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", re.sub("(?<=[A-Za-zΑ-ωЕе])[\u0300-\u036f]+", "", parted))
