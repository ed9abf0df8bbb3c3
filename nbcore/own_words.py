"""What a user calls things, and the English forms that sentences need of those words."""

import re
from dataclasses import dataclass

_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women"}
_UNCHANGING = {"staff", "personnel", "series", "species", "fish", "sheep", "aircraft", "sms"}
_VERBS = {"is": "are", "was": "were", "has": "have", "isn't": "aren't", "doesn't": "don't"}
_VERBS |= {"wasn't": "weren't", "hasn't": "haven't"}
_ARTICLE = re.compile(r"^(an?|the|one) +(?=\S)", re.IGNORECASE)
_HEAD_NOUN = re.compile(r"\w+(?= (?:of|from|to|by|for|with|in|on|at) |$)")
_ADVERBS = r"(?:(?:never|always|often|still|later|also|\w{3,}ly(?<!apply)(?<!reply)) )*"
_VERB = re.compile(rf"^(?:who |that )?({_ADVERBS})([\w']+)")


@dataclass(frozen=True)
class OwnWords:
    """As typed, and all optional. Where a plural is irregular, "mouse / mice" gives both forms."""

    row: str = ""  # "customer"
    outcome: str = ""  # "leaves"
    action: str = ""  # "a call"
    columns: tuple[tuple[str, str], ...] = ()  # the file's name, and the one to show
    classes: tuple[tuple[str, str], ...] = ()


def noun_forms(typed: str) -> tuple[str, str]:
    """Return a noun for one and for several, without its article.

    >>> noun_forms("a visit from sales"), noun_forms("company"), noun_forms("patients")
    (('visit from sales', 'visits from sales'), ('company', 'companies'), ('patient', 'patients'))
    """
    one, several = _either(_ARTICLE.sub("", typed.strip()))
    if several or not (head := _HEAD_NOUN.search(one)):
        return one, several or one
    before, word, after = one[: head.start()], head[0], one[head.end() :]
    singular = next((s for s, plural in _PLURALS.items() if plural == word), _without_s(word))
    if word.lower() in _UNCHANGING or not re.fullmatch("[A-Za-z]+", word):
        return one, one
    if singular != word:  # it was typed in the plural
        return f"{before}{singular}{after}", one
    return one, f"{before}{_PLURALS.get(word) or _with_s(word)}{after}"


def verb_forms(typed: str) -> tuple[str, str]:
    """Return what one row does and what several do.

    >>> verb_forms("never pays"), verb_forms("is fraud"), verb_forms("survived")
    (('never pays', 'never pay'), ('is fraud', 'are fraud'), ('survived', 'survived'))
    """
    one, several = _either(typed)
    if several or not (found := _VERB.match(one)):
        return one, several or one
    before, verb, after = found[1], found[2], one[found.end() :]
    single = next((s for s, plural in _VERBS.items() if plural == verb), verb)
    return f"{before}{single}{after}", f"{before}{_VERBS.get(verb) or _without_s(verb)}{after}"


def with_article(typed: str) -> str:
    """Return one of something, keeping the article that was typed.

    >>> with_article("offer"), with_article("an SMS"), with_article("calls")
    ('an offer', 'an SMS', 'a call')
    """
    one, article = noun_forms(typed)[0], _ARTICLE.match(typed.strip())
    if article or not one:
        return f"{article[1].lower()} {one}" if article else ""
    return f"{'an' if one[0].lower() in 'aeiou' else 'a'} {one}"


def _either(typed: str) -> tuple[str, str]:
    one, _, several = " ".join(typed.split()).rstrip(".?").partition(" / ")
    return one, several


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    if word.endswith("sis"):
        return f"{word[:-2]}es"
    return f"{word}es" if re.search("(s|x|z|ch|sh)$", word) else f"{word}s"


def _without_s(word: str) -> str:
    if re.search("..[^aeiou]ies$", word) or word in ("tries", "flies", "dries"):
        return word[:-1] if word in ("movies", "cookies") else f"{word[:-3]}y"
    if re.search("(ss|x|zz|ch|sh|^do|go)es$", word):
        return word[:-2]
    return word[:-1] if re.search("[^sui]s$", word) else word
