"""Turn a text file's bytes into UTF-8 with plain line ends."""

import codecs
import re

from nbcore.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251"]
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF. Export the table as CSV or Excel from the program that made it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Use the spreadsheet that holds the table",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "a compressed archive. Unpack it first",
    rb"SQLite format": "a database. Export one of its tables as CSV",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON. Save the table as CSV or Excel",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML. Open it in Excel and save as xlsx",
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z \x80-\xff]{0,60}")
_BINARY = "This is a binary file, not a table. Use a CSV, Excel, ODS, Parquet or ARFF file."


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text and the name of the encoding that it had."""
    for signature, advice in _OTHER_FORMATS.items():
        if re.match(signature, data[:200].removeprefix(codecs.BOM_UTF8)):
            raise InputError(f"This file is {advice}.")
    encoding = encoding or _guess_encoding(data)
    try:
        encoding = codecs.lookup(encoding).name
        if encoding != "utf-8" or not data.isascii():
            data = data.decode(encoding).removeprefix("\ufeff").encode()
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
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\0", b"").removesuffix(b"\x1a"), encoding


def _guess_encoding(data: bytes) -> str:
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 0 in data[:4]
    try:
        if not is_wide:
            if not data.isascii():
                codecs.utf_8_decode(data, "strict", data[:-3].isascii())
            return "utf-8"
        sample = data[: min(20_000, len(data) // 2 * 2)]
    except UnicodeDecodeError as error:
        # Only the words with accents say anything, and the first may be far down the file.
        start = max(error.start - 20, 0)
        sample = b" ".join(_FOREIGN_WORD.findall(data[start : start + 200_000]))

    from charset_normalizer import from_bytes

    isolation = _ENCODINGS[1:4] if is_wide else _ENCODINGS[4:]
    best = from_bytes(sample, cp_isolation=isolation, threshold=10.0, enable_fallback=False).best()
    if best is None:
        raise InputError(_BINARY)
    return best.encoding
