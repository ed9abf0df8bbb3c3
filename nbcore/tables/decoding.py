"""Turn a text file's bytes into UTF-8 whose lines end in LF or CR LF."""

import codecs
import re
from mmap import mmap

from charset_normalizer import from_bytes

from nbcore.errors import InputError
from nbcore.tables.sweeps import Text

_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF. Export the table as CSV or Excel from the program that made it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Use the spreadsheet that holds the table",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "a compressed archive. Unpack it first",
    rb"SQLite format": "a database. Export one of its tables as CSV",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON. Save the table as CSV or Excel",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML. Open it in Excel and save as xlsx",
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_NOT_TEXT = (
    "This is a binary file, or text that is cut off inside a character or in an unusual encoding. "
    "Save the table as Excel or as CSV UTF-8."
)


def to_utf8(data: bytes | mmap, encoding: str | None) -> tuple[Text, str]:
    """Return the text and the name of the encoding that it had."""
    for signature, advice in _OTHER_FORMATS.items():
        if re.match(signature, _unmarked(data)[:200]):
            raise InputError(f"This file is {advice}.")
    text = Text.of(_unmarked(data))
    if text.is_plain_ascii and not encoding:  # nothing to decode, which saves a copy
        _check_is_text(data[:4096])
    else:
        decoded, encoding = _decoded(bytes(data), encoding)
        _check_is_text(decoded[:4096])
        text = Text.of(_unmarked(decoded.replace(b"\0", b"")))  # fixed-width exports pad with 0
    if text.has_lone_return:
        text = Text.of(text.with_plain_line_ends())
    return text, encoding or "utf-8"


def _unmarked(data: bytes | mmap) -> memoryview:
    """Leave out a byte-order mark at the start, and DOS's end-of-file mark."""
    start = len(codecs.BOM_UTF8) if data[:3] == codecs.BOM_UTF8 else 0
    return memoryview(data)[start : -1 if data[-1:] == b"\x1a" else None]


def _check_is_text(head: bytes) -> None:
    if len(_CONTROL.findall(head)) > len(head) / 100 or head.count(0) > len(head) / 2:
        raise InputError(_NOT_TEXT)


def _decoded(data: bytes, chosen: str | None) -> tuple[bytes, str]:
    if chosen:
        try:
            return data.decode(chosen).encode(), chosen
        except (LookupError, UnicodeError):
            raise InputError(f"The file is not {chosen} text. Choose another encoding.") from None
    matches = from_bytes(data, cp_isolation=_USUAL_ENCODINGS, threshold=0.3)
    # Bytes are never valid UTF-8 by chance, however odd the text looks.
    match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
    if match is None:
        raise InputError(_NOT_TEXT)
    name = codecs.lookup(match.encoding).name
    return data if name == "utf-8" else str(match).encode(), name
