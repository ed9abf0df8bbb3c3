"""Find a text file's separator, from its first lines."""

import csv
import io
import re
from collections import Counter
from itertools import islice

SAMPLE_BYTES = 120_000
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_RULED_LINE, _RULED_BYTES = re.compile(rb"(?m)^[-+=]{5,}\n"), 5_000
_STILL_JOINED = re.compile(r"[\t;|]|,(?![0-9 ])|(?<![0-9]),(?! )")


def first_rows(data: bytes, separator: str) -> list[list[str]]:
    """Split the first lines one by one, so that a stray quote spoils only its own."""
    lines = data[:SAMPLE_BYTES].decode(errors="ignore").lstrip("\n").split("\n", 60)
    lines = [line.strip(" ") for line in lines[: max(len(lines) - 1, 2)] if line.strip()]
    return [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]


def first_records(data: bytes, separator: str) -> list[list[str]]:
    """Split the start of a file whose quoted cells may hold line breaks."""
    text = io.StringIO(data[:SAMPLE_BYTES].decode(errors="ignore"))
    records = csv.reader(text, delimiter=separator, skipinitialspace=True)
    rows = list(islice(filter(None, records), 60))
    return rows[:-1] if len(data) > SAMPLE_BYTES and rows[1:] else rows or [[""]]


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: widths[width], default=1)


def guess_separator(data: bytes) -> str | None:
    """Return the separator that gives the most even rows, or None for a single column."""
    if declared := re.match(rb'"?sep=([ -~\t])"?[,;\t]*\n', data):
        return declared[1].decode()
    head = _RULED_LINE.sub(b"", data[:_RULED_BYTES]) + data[_RULED_BYTES:SAMPLE_BYTES]
    if re.match(rb"(?:(?:[-\d.?]+ +){3,}[-\d.?]+\t.*\n){3}", head):
        return " "  # numbers lined up with spaces, then a tab before a name
    splits = (first_rows, first_records) if b'"' in head else (first_rows,)
    scores = {
        separator: max(_evenness(split(head, separator), separator) for split in splits)
        for separator in SEPARATOR_NAMES
        if separator.encode() in head
    }
    if _is_one_column_of_prose(head):
        scores.pop(",", None)
    best = max(scores, key=lambda separator: scores[separator], default=None)
    return best if best and scores[best][0] else None


def _is_one_column_of_prose(head: bytes) -> bool:
    """Whether sentences follow a one-cell header, with a space after their every comma."""
    first, *lines = head.strip().split(b"\n", 60)[:60]
    if b"," in first or not lines or any(re.search(rb',(?! )|^"', line) for line in lines):
        return False
    if len({line.count(b",") for line in lines if line}) == 1:
        return False  # a title, then a table with a space after each comma
    cells = [cell for line in lines for cell in line.split(b", ")]
    return sum(b" " in cell.strip() for cell in cells) > 0.6 * len(cells)


def width_without_prose_commas(head: bytes) -> int:
    """Return the width of uneven rows that are even but for commas before a space; else 0."""
    lines = [line for line in head.split(b"\n", 60)[:-1] if line]
    if len({line.count(b",") for line in lines}) == 1 or any(b'"' in line for line in lines):
        return 0
    widths = {line.count(b",") - line.count(b", ") + 1 for line in lines}
    return min(widths) if len(widths) == 1 and min(widths) > 1 else 0


def _evenness(rows: list[list[str]], separator: str) -> tuple[float, float]:
    """Return the share of rows of the usual width, then the share of cells split cleanly."""
    width = usual_width(rows)
    if width == 1:
        return 0, 0
    widths = [len(row) for row in rows]
    even = widths.count(width)
    even_below_titles = even / (len(rows) - widths.index(width))
    cells = [cell for row in rows[-5:] for cell in row[:50]]
    clean = sum(not _STILL_JOINED.search(cell) for cell in cells) / len(cells)
    if separator == " ":
        fits = even_below_titles >= 0.9 and clean == 1 and 2 * even > len(rows)
        fits &= widths[0] == width or any(cell[-1:].isdigit() for cell in cells)
    elif widths[0] > 1:
        fits = 2 * widths.count(1) <= len(rows) or even_below_titles >= 0.7
    else:
        # One name above 1,5 and 2,25 is a single column with decimal commas.
        are_decimals = width == 2 and all(
            cell.lstrip("-").isdigit() for r in rows[1:] for cell in r
        )
        fits = (
            even_below_titles >= 0.7
            and (even > 1 or width > 100)
            and not (separator == "," and are_decimals)
        )
    if separator == "\t":  # nobody types a tab inside a cell, so it wins any tie
        clean = 1
    return (even / len(rows), clean) if fits else (0, 0)


def is_lined_up(head: bytes) -> bool:
    """Whether runs of spaces part the columns, while single spaces stand inside some cells."""
    lines = [line.strip() for line in head.split(b"\n", 60)[:-1] if line.strip()]
    widths = {len(re.split(rb" {2,}", line)) for line in lines}
    word_counts = {len(line.split()) for line in lines}
    if len(word_counts) == 1 and re.search(rb"\d [-\d]", head):
        return False  # numbers of a fixed width, some only a space apart
    is_even = len(lines) > 2 and len(widths) == 1 and min(widths) > 1
    return is_even and len(word_counts | widths) > 1 and b"\t" not in head


def with_tabs(data: bytes) -> bytes:
    """Turn each run of spaces between columns into a tab."""
    return re.sub(rb" {2,}", b"\t", re.sub(rb"(?m)^ +| +$", b"", data))


def single_spaced(data: bytes) -> bytes:
    """Turn columns that are lined up with spaces into columns with one space between them."""
    data = re.sub(rb'("[^"\n]*")|[ \t]{2,}|\t', lambda match: match[1] or b" ", data)
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ").removeprefix(b"# ")
