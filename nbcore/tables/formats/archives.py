"""Look inside an xlsx or ods workbook: refuse one that would not fit, and see how it is shown."""

import html
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree as ET

from nbcore.errors import InputError
from nbcore.progress import checkpoint
from nbcore.tables import limits

PROTECTED = "The workbook is password-protected. Save a copy without the password, and use that."
_DECLARED_RANGE = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
_NUMBER_CELL = re.compile(rb' r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="n")?>(?!</)')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*hidden="(?:1|true)"[^>]*)>')
_ODS_PART = re.compile(
    rb"<table:(table|table-row|table-column|(?:covered-)?table-cell)(?=[ />])([^>]*)>"
    rb"(?:\s*<text:p>([^<]*))?"
)
_ATTRIBUTE = re.compile(rb'([\w-]+)="([^"]*)"')
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"}


@dataclass
class Look:
    """What a sheet's user sees, which its values do not tell. Rows and columns count from 1."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    formats: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def number_format(self, column: int) -> str:
        return max(counts := self.formats[column], key=counts.__getitem__, default="")


def survey(archive: zipfile.ZipFile) -> dict[str, Look]:
    """Return each sheet's look. Refuse what would exhaust memory as a full rectangle of cells."""
    parts = {part.filename: part for part in archive.infolist()}
    if any(part.flag_bits & 1 for part in parts.values()):
        raise InputError(PROTECTED)
    if "xl/workbook.xml" not in parts and "content.xml" not in parts:
        raise InputError(
            "This is a zip archive or a document, not an xlsx or ods workbook. "
            "Unpack it, or save the table as xlsx or CSV."
        )
    limits.check_unpacked_size(sum(part.file_size for part in parts.values()))
    if "content.xml" in parts:
        return _survey_ods(archive)

    def found(name: str, path: str) -> list[dict[str, str]]:
        is_small = name in parts and parts[name].file_size < 2**24
        tags = ET.fromstring(archive.read(name)).findall(path) if is_small else []
        return [{key.rpartition("}")[2]: value for key, value in tag.items()} for tag in tags]

    own = found("xl/styles.xml", "{*}numFmts/*")
    codes = _BUILT_IN_FORMATS | {style["numFmtId"]: style["formatCode"] for style in own}
    styles = [codes.get(s.get("numFmtId", ""), "") for s in found("xl/styles.xml", "{*}cellXfs/*")]
    files = {r["Id"]: r["Target"].split("/")[-1] for r in found("xl/_rels/workbook.xml.rels", "*")}
    titles = {files.get(s["id"]): s["name"] for s in found("xl/workbook.xml", "{*}sheets/*")}
    return {
        titles.get(name.split("/")[-1], name): _survey_xlsx(archive, part, styles)
        for name, part in parts.items()
        if name.startswith("xl/worksheets/") and name.endswith(".xml")
    }


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Yield a part of the archive in blocks that end between two tags."""
    with archive.open(name) as file:
        rest = b""
        while block := file.read(2**21):
            checkpoint()
            whole, bracket, last = (rest + block).rpartition(b"<")
            rest = bracket + last[:1000]
            yield whole


def _survey_xlsx(archive: zipfile.ZipFile, part: zipfile.ZipInfo, styles: list[str]) -> Look:
    look, width, height = Look(), 0, 0
    for block in _blocks(archive, part.filename):
        cells = _FILLED_CELL.findall(block)
        if not height:
            for (letters, style), count in Counter(_NUMBER_CELL.findall(block)).items():
                code = "".join(styles[int(style or 0) :][:1])
                look.formats[_column_number(letters)][code] += count
            # Formatting stretches the declared range, so it is believed only of a very large sheet.
            if part.file_size > 8 * limits.MAX_SHEET_CELLS:
                cells += _DECLARED_RANGE.findall(block[:2000])
        if cells:
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            height = max(height, int(cells[-1][1]))
            _check_range(height, width)
        for tag, attributes in _HIDDEN.findall(block) if b"hidden=" in block else ():
            if ends := [int(end) for end in re.findall(rb'\b(?:r|min|max)="(\d+)"', attributes)]:
                hidden = look.hidden_rows if tag == b"row" else look.hidden_columns
                hidden.append(range(min(ends), max(ends) + 1))
    return look


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _survey_ods(archive: zipfile.ZipFile) -> dict[str, Look]:
    looks, look, row, column, width = {}, Look(), 0, 0, 0
    parts = (part for block in _blocks(archive, "content.xml") for part in _ODS_PART.findall(block))
    for tag, attributes, shown in parts:
        about = dict(_ATTRIBUTE.findall(attributes))
        count = int(about.get(b"number-rows-repeated") or about.get(b"number-columns-repeated", 1))
        is_hidden = about.get(b"visibility", b"visible") != b"visible"
        if tag == b"table":
            looks[html.unescape(about.get(b"name", b"").decode())] = look = Look()
            row = column = width = 0
        elif tag == b"table-row":
            look.hidden_rows += [range(row + 1, row + count + 1)] * is_hidden
            row, column = row + count, 0
        else:
            places, column = range(column + 1, column + count + 1), column + count
            look.hidden_columns += [places] * is_hidden
            if b"value-type" in about:
                _check_range(row, width := max(width, column))
                if row < 2_000 and (code := _ods_format(about, shown)) is not None:
                    for place in places[: limits.MAX_COLUMNS]:
                        look.formats[place][code] += 1
    return looks


def _ods_format(about: dict[bytes, bytes], shown: bytes) -> str | None:
    """Return a format that shows a number as this cell does; None if the cell does not tell."""
    if about[b"value-type"] == b"percentage":
        return "0.0#%"
    if b"value" not in about:
        return None
    if unit := re.sub(r"[-−+\d\s.,'’()\"]|E[-+]", "", html.unescape(shown.decode(errors="ignore"))):
        return f'General" {unit}"'
    return "0" * len(shown) if re.fullmatch(rb"0\d\d+", shown) else None


def _check_range(height: int, width: int) -> None:
    if height * width > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet's cells reach row {height:,} and column {width:,}, over the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, "
            "or save the sheet as CSV."
        )
