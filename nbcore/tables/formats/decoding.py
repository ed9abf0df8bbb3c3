"""Turn a text file's bytes into UTF-8 whose lines end in LF."""

import codecs
import math
import re
from contextlib import suppress
from itertools import islice

from charset_normalizer import from_bytes

from nbcore.errors import InputError

# The old encodings that a user can choose with a click, by Python's names for them.
ENCODINGS = {
    "cp1252": "Windows Western",
    "mac-roman": "Mac Roman",
    "cp850": "DOS Western",
    "cp1251": "Windows Cyrillic",
    "cp1250": "Windows Central European",
    "cp866": "DOS Cyrillic",
    "koi8-r": "KOI8 Cyrillic",
    "cp1253": "Windows Greek",
    "cp1254": "Windows Turkish",
    "cp1257": "Windows Baltic",
    "cp1255": "Windows Hebrew",
    "cp1256": "Windows Arabic",
    "cp932": "Windows Japanese",
    "gbk": "Windows Simplified Chinese",
    "cp950": "Windows Traditional Chinese",
    "cp949": "Windows Korean",
}
_RARE = ["mac_roman", "cp850"]
_NARROW = ["utf_8", "cp1252", "cp1251", *_RARE]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF. Export the table as CSV or Excel from the program that made it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Use the spreadsheet that holds the table",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "a compressed archive. Unpack it first",
    rb"SQLite format": "a database. Export one of its tables as CSV",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON. Save the table as CSV or Excel",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML. Open it in Excel and save as xlsx",
}
_CUT_UTF8 = re.compile(rb"(?:[\xc2-\xef][\x80-\xbf]{1,2}[ -~]*){3}[\xc2-\xf4][\x80-\xbf]{0,2}\Z")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_NOT_TEXT = (
    "This is a binary file, or text that is cut off inside a character or in an unusual encoding. "
    "Save the table as Excel or as CSV UTF-8."
)


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text and the name of the encoding that it had."""
    for signature, advice in _OTHER_FORMATS.items():
        if re.match(signature, data[:200].removeprefix(codecs.BOM_UTF8)):
            raise InputError(f"This file is {advice}.")
    if encoding or not data.isascii() or 0 in data:
        data, encoding = _decoded(data, encoding)
    head = data[:4096]
    if len(_CONTROL.findall(head)) > len(head) / 100 or head.count(0) > len(head) / 2:
        raise InputError(_NOT_TEXT)
    # Fixed-width exports pad with 0, and DOS ends a file with a mark.
    text = data.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text, encoding or "utf-8"


def other_readings(data: bytes, encoding: str) -> dict[str, tuple[str, ...]]:
    """Return some words that an old encoding decides: in it, then in each that differs."""
    if encoding.startswith("utf"):
        return {}
    words: dict[bytes, bytes] = {}  # one for each sign, so that every difference shows
    for sign in islice(re.finditer(rb"[\x80-\xff]+", data), 5_000):
        if sign[0] not in words:
            before = re.split(rb"[^\w\x80-\xff]", data[max(sign.start() - 30, 0) : sign.start()])
            after = re.split(rb"[^\w@-\xff]", data[sign.start() : sign.end() + 300])
            words[sign[0]] = before[-1] + after[0]
    readings: dict[tuple[str, ...], str] = {}
    for name in (encoding, *ENCODINGS):
        with suppress(UnicodeError):
            readings.setdefault(
                tuple(word.decode(name) for word in dict.fromkeys(words.values())), name
            )
    return {name: tuple(w[:24] for w in read[:6]) for read, name in readings.items() if read}


def _decoded(data: bytes, chosen: str | None) -> tuple[bytes, str]:
    if chosen:
        try:
            return data.decode(chosen).encode(), codecs.lookup(chosen).name
        except (LookupError, UnicodeError):
            raise InputError(f"The file is not {chosen} text. Choose another encoding.") from None
    # UTF-16 always has zero bytes. Without any, the file opens however odd its words look, so that
    # the user can choose their reading.
    candidates, threshold = (_WIDE + _NARROW, 0.3) if 0 in data else (_NARROW, math.inf)
    matches = from_bytes(data, cp_isolation=candidates, threshold=threshold)
    # Bytes are never valid UTF-8 by chance, however odd the text looks.
    match = min(matches, key=lambda m: (m.encoding != "utf_8", m.encoding in _RARE), default=None)
    if match is None or (match.encoding in _NARROW[1:] and _CUT_UTF8.search(data[-200:])):
        raise InputError(_NOT_TEXT)
    name = codecs.lookup(match.encoding).name
    return data if name == "utf-8" else str(match).encode(), name
