"""The ways in which people write "no value", and when such a word is a label after all."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.labels import NO, YES, label_key, name_words, vocabulary

ALWAYS_MISSING = vocabulary(
    "? n/a N/A N/a n.a. N.A. nan NaN NAN NaT null NULL Null (null) (blank) <NA> \\N #N/A #NA "
    "#DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV #WERT! #BEZUG! #N/D "
    "#¡DIV/0! #¡VALOR! #¡REF! #VALEUR! #Н/Д #ДЕЛ/0! #ЗНАЧ! #ССЫЛКА! #N/B #NÚM! "
    "#¿NOMBRE? #N/V н/д Н/Д n/d N/D k.A."
) | {""}
_NA = vocabulary("NA na")
_NONE = vocabulary("None none NONE")
DASHES = vocabulary("- -- --- \u2013 \u2014 . ..")
MAYBE_MISSING = _NA | _NONE | DASHES
MARKERS = ALWAYS_MISSING | MAYBE_MISSING

_ANSWERS = YES | NO | {"male", "female"}
_PLACE_WORDS = vocabulary("region country continent market territory iso pais land страна")


def without_markers(text: pa.ChunkedArray, kept: Collection[str] = ()) -> pa.ChunkedArray:
    """Trim each cell, and make null those that say "no value"."""
    trimmed = pc.utf8_trim(text, " \t\r\n\u00a0\u200b\u202f\u3000\ufeff")
    is_marker = pc.is_in(trimmed, pa.array(MARKERS.difference(kept), pa.string()))
    return pc.if_else(is_marker, None, trimmed)


def markers_that_are_labels(labels: Collection[str], name: str) -> tuple[str, ...]:
    """Return the markers that belong among these labels, like NA beside EU or None beside Mild."""
    if MAYBE_MISSING.isdisjoint(labels):
        return ()
    others = [label for label in labels if label not in MARKERS]
    answers = set(map(label_key, others))
    if answers <= _ANSWERS:
        are_yeses = answers and answers <= YES - {"true"}
        return tuple(sorted(_NONE.intersection(labels))) if are_yeses else ()
    kept = set(_NONE)
    codes = sum(2 <= len(label) <= 5 and label.isalpha() and label.isupper() for label in others)
    if 2 * codes >= len(others) or not _PLACE_WORDS.isdisjoint(name_words(name)):
        kept.add("NA")
    if all(len(label) == 2 and label.isalpha() and label.islower() for label in others):
        kept.add("na")
    if "+" in others:
        kept |= DASHES
    return tuple(sorted(kept.intersection(labels)))
