"""Turn a text file's bytes into UTF-8 with plain line ends."""

import codecs
import re
from itertools import cycle, islice

import pyarrow as pa

from nbcore.errors import InputError
from nbcore.tables.grid import as_one_cell

_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF. Export the table as CSV or Excel from the program that made it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Use the spreadsheet that holds the table",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "a compressed archive. Unpack it first",
    rb"SQLite format": "a database. Export one of its tables as CSV",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON. Save the table as CSV or Excel",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML. Open it in Excel and save as xlsx",
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_LONE_RETURN = re.compile(rb"\r(?!\r?\n)")
_CYRILLIC_WORD = re.compile(rb"(?<![A-Za-z\xc0-\xff])[\xc0-\xff]{2,}+(?![A-Za-z])")
_BINARY = (
    "This is a binary file, or text in an unusual encoding. "
    "Save the table as Excel or as CSV UTF-8, or choose the encoding."
)


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text and the name of the encoding that it had."""
    for signature, advice in _OTHER_FORMATS.items():
        if re.match(signature, data[:200].removeprefix(codecs.BOM_UTF8)):
            raise InputError(f"This file is {advice}.")
    is_utf8 = 0 not in data[:4] and (data.isascii() or _is_utf8(data))
    encoding = encoding or ("utf-8" if is_utf8 else _guess_encoding(data))
    try:
        encoding = codecs.lookup(encoding).name
        if encoding != "utf-8" or not is_utf8:
            data = data.decode(encoding).encode()
    except LookupError:
        raise InputError(f'"{encoding}" is not an encoding. Try utf-8 or cp1252.') from None
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError) and error.start > len(data) - 4:
            raise InputError("The file is cut off inside a character. Save it again.") from None
        raise InputError(
            f"The file is not {encoding} text. Choose another encoding, or save it as CSV UTF-8."
        ) from None
    head = data[:4096]
    if len(_CONTROL.findall(head)) > len(head) / 100 or head.count(0) > len(head) / 2:
        raise InputError(_BINARY)
    if b"\r" in data:
        data = _with_plain_line_ends(data)
    if 0 in data:  # padding, from fixed-width exports
        data = data.replace(b"\0", b"")
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), encoding


def _is_utf8(data: bytes) -> bool:
    try:
        as_one_cell(data).cast(pa.large_string())
    except pa.ArrowInvalid:
        return False
    return True


def _with_plain_line_ends(data: bytes) -> bytes:
    if _LONE_RETURN.search(data):
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\r", b"")


def _guess_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 0 in data[:4]:
        sample, candidates = data[: min(20_000, len(data) // 4 * 4)], _WIDE_ENCODINGS
    else:
        try:
            codecs.utf_8_decode(data, "strict", data[:-3].isascii())  # it may be cut off
        except UnicodeDecodeError as error:
            before = data[: error.start]
            if len(before) - len(before.decode()) > 1 and not _CONTROL.search(data[:200]):
                line = before.count(b"\n") + 1
                raise InputError(
                    f"The file is UTF-8 until line {line:,}, and then another encoding. "
                    "Retype that line's accents, or choose the encoding."
                ) from None
            # Only lines with accents say anything, and the first may be far down the file.
            start = data.rfind(b"\n", 0, error.start) + 1
            lines = [
                line for line in data[start : start + 10**6].splitlines() if not line.isascii()
            ]
            sample = b"\n".join(islice(cycle(lines), 200))
        else:
            return "utf-8"
        # A lone euro sign or accent is never Cyrillic, though the detector often says so.
        candidates = ["cp1252", "cp1251"] if _CYRILLIC_WORD.search(sample) else ["cp1252"]

    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=candidates, threshold=10.0).best()
    if best is None:
        raise InputError(_BINARY)
    return best.encoding
