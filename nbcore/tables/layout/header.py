"""Find the row that names the columns, among titles, export details, group names and units."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from nbcore.tables.cells.cell_types import CellType, type_of
from nbcore.tables.cells.units import is_unit
from nbcore.tables.labels import label_key, label_text, name_words, shape_of, vocabulary
from nbcore.tables.layout.profiles import JUDGED_COLUMNS, Profile, Row, profiles_of

HEAD_ROWS = 120
_USUAL_NAMES = vocabulary(
    "body category class comment comments content date description email feedback id label "
    "message name outcome phrase review sentence sentiment target text tweet type"
)
_LIKE_A_UNIT = re.compile(r"[(\[].*[)\]]|:?-+:?|=+|\w{1,4}/\w{1,3}")
_PLACEHOLDER = re.compile(r"(?i)(?:x|v|var|col|column|field|f)[ _]?\d+")
_RULED_LINE = re.compile(r"[-+=:|]*(?:--|==|:-)[-+=:|]*")
_GENERATED = re.compile(r"Column \d+")


def _is_unit(cell: str) -> bool:
    return bool(_LIKE_A_UNIT.fullmatch(cell)) or is_unit(cell)


def _score_over_prose(cell: str, profile: Profile) -> int:
    words = cell.casefold().split()
    is_question = cell.endswith("?") and not profile.asks
    if cell.isidentifier() or is_question or (len(words) <= 3 and words[-1] in _USUAL_NAMES):
        return 1
    return -1 if len(words) < 3 else -2


def _are_answer_types(row: Row) -> bool:
    """Whether a row is the one that SurveyMonkey puts under its header."""
    has_values = not {CellType.NUMBER, CellType.DATE}.isdisjoint(map(type_of, row))
    types = sum(cell in ("Response", "Open-Ended Response") for cell in row)
    return not row[0] and not has_values and types > 1


class Head:
    """The first rows of a grid, and what they say about the table's layout."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.filled = [len(row) - row.count("") for row in rows]
        self.used = [place for place, count in enumerate(self.filled) if count]
        counts = sorted(filter(None, self.filled))
        self.width = counts[len(counts) * 3 // 4]
        # A header that is printed again on each page must not pass for labels that repeat.
        starts = [tuple(row[: self.width - 1] if self.width > 3 else row) for row in rows]
        self._copies = [starts.count(start) for start in starts]
        body = [
            row for row, count in zip(rows, self.filled, strict=True) if count > (self.width > 2)
        ]
        self.profiles = profiles_of(body, [True] * len(body))

    def find(self, known_names: Collection[str]) -> tuple[int, bool]:
        """Return the table's first row, and whether it is a header."""
        top = next((place for place in self.used if self._is_full(place)), self.used[0])
        if known_names and all(map(_GENERATED.fullmatch, known_names)) and len(self.used) < 5:
            return top, False
        if keys := {label_key(name) for name in known_names}:
            matches = [len(keys.intersection(map(label_key, row))) for row in self.rows[:30]]
            best = matches.index(max(matches))
            if 2 * matches[best] > self.filled[best] and self._is_full(best):
                return best, True

        for place in self.used[: len(self.used) * 2 // 3 + 1]:
            if place > top and self._starts_anew(place, top):
                top = place
        has_two_rows = self._is_incomplete(self.rows[top]) and self.is_second_header(top + 1)
        if has_two_rows and not self.is_units(top + 1):
            return top + 1, True
        return self._top_of_data(top) if self._score(top) < 0 else (top, True)

    def names(self, place: int) -> list[str]:
        """Return a header's names, completed from the row above where they are blank or repeat."""
        names = [label_text(cell) for cell in self.rows[place]]
        if not place or not self._has_gaps(names):
            return names
        upper = [label_text(cell) for cell in self.rows[place - 1]]
        is_title = not any(upper[1:])
        if is_title or upper[0].endswith(":"):
            return names
        counts, group, joined = Counter(names), "", []
        for above, name in zip(upper, names, strict=True):
            group = above or group
            joined.append(f"{group} {name}".strip() if name and counts[name] > 1 else name or above)
        return joined

    def extra_rows(self, top: int) -> int:
        """Count the rows right under a header that are units, more names, or a ruled line."""
        below = [list(filter(None, row)) for row in self.rows[top + 1 : top + 3]]
        for count, cells in enumerate(below, start=1):
            if cells and cells[0].startswith('{"ImportId"'):  # the last of Qualtrics' headers
                return count
        count = int(self.is_units(top + 1) or self.is_second_header(top + 1))
        if below and _are_answer_types(self.rows[top + 1]):
            count = 1
        cells = below[count] if count < len(below) else []
        return count + (bool(cells) and all(map(_RULED_LINE.fullmatch, cells)))

    def is_units(self, place: int) -> bool:
        if place >= len(self.rows) - 1 or not self.filled[place]:
            return False
        row = self.rows[place]
        cells = [cell for cell in row if cell]
        if any(self._recurs(place, c) for c, p in self.profiles.items() if not p.holds_values):
            return False
        if any(type_of(cell) is CellType.NUMBER for cell in cells) or {"n/a", "N/A"} & {*cells}:
            return False
        if all(map(_LIKE_A_UNIT.fullmatch, cells)) and "---" in cells[0]:
            return True
        if any(p.holds_values for p in self.profiles.values()) and all(map(_is_unit, cells)):
            return True
        over_words = [row[column] for column, p in self.profiles.items() if not p.holds_values]
        return (
            self._names_over_values(place) > 0
            and {*over_words} <= {"", "-"}
            and all(name for name, cell in zip(self.rows[place - 1], row, strict=True) if cell)
            and (bool(over_words) or any(map(_is_unit, cells)))
            and (len(cells) > 1 or not any(map(str.isdigit, cells[0])))
        )

    def is_second_header(self, place: int) -> bool:
        """Whether a row right under a header is more names, rather than data with dirty cells."""
        if place >= len(self.rows) - 1:
            return False
        row, upper = self.rows[place], self.rows[place - 1]
        words = [row[c] for c, p in self.profiles.items() if p.holds_values and row[c]]
        if not (names := self._names_over_values(place)) or all(w[0] in "<>" for w in words):
            return False
        if any(row[c] != upper[c] and self._recurs(place, c) for c in self.profiles):
            return False
        if self._is_incomplete(upper) and (names > 1 or "" in row):
            return True
        # A record has its own name and a dirty cell or two; a header has a new word everywhere.
        labels = [p.repeats for c, p in self.profiles.items() if not p.holds_values and row[c]]
        return names > 1 and len({*words}) + sum(labels) >= (2 if all(labels) else 4)

    def _is_incomplete(self, names: Row) -> bool:
        numbered = sum(bool(_PLACEHOLDER.fullmatch(name)) for name in names)
        return self._has_gaps(names) or 2 * numbered > len(names)

    def _names_over_values(self, place: int) -> int:
        """Count a row's words in columns of numbers or dates; 0 if it has any such value."""
        row = self.rows[place]
        kinds = [type_of(row[column]) for column, p in self.profiles.items() if p.holds_values]
        return (
            0 if CellType.NUMBER in kinds or CellType.DATE in kinds else kinds.count(CellType.WORD)
        )

    def _has_gaps(self, names: Row) -> bool:
        judged = [names[column] for column in self.profiles]
        return "" in judged or len(set(judged)) < len(judged)

    def _is_full(self, place: int) -> bool:
        row, filled = self.rows[place], self.filled[place]
        first = next(cell for cell in row if cell) if filled else ""
        if filled < self.width and (first.startswith("#") or first.endswith(":")):
            return False
        return filled >= max(self.width / 2, min(self.width, 2))

    def _starts_anew(self, place: int, top: int) -> bool:
        """Whether a row is a better header than `top`, so that all above it is a preamble."""
        is_wider = self.filled[place] > max(self.filled[top:place])
        is_set_off = not self.filled[place - 1] and len(self.used) > 2 * self.used.index(place)
        follows_details = all(
            row[0].endswith(":") or row[0].startswith("# ")
            for row in self.rows[top:place]
            if any(row)
        )
        follows_title = place == top + 1 and self._is_split_title(top)
        if not (is_wider or is_set_off or follows_details or follows_title):
            return False
        if not self._is_full(place):
            return False
        if self.rows[place] == self.rows[top] or self.is_units(place):
            return False
        score = self._score(place)
        return score > 0 and (follows_details or score >= self._score(top))

    def _is_split_title(self, place: int) -> bool:
        """Whether a row is a title such as "Sales report, 2024", as wide as the names below it."""
        row, below = self.rows[place], self.rows[place + 1]
        if " " not in row[0] or self.width > 3 or self._is_numbered(row) or self._score(place) < 0:
            return False
        if any(
            type_of(below[column]) is not CellType.WORD or self._recurs(place + 1, column)
            for column in self.profiles
        ):
            return False
        if not {CellType.NUMBER, CellType.DATE}.isdisjoint(map(type_of, row)):
            return True
        repeat = [p.repeats for p in self.profiles.values() if not p.holds_values]
        return self._names_over_values(place + 1) > 0 and bool(repeat) and all(repeat)

    def _top_of_data(self, top: int) -> tuple[int, bool]:
        """Climb over sparse rows of data, to a header with few names if there is one."""
        while top and self.filled[top - 1]:
            is_title = self.filled[top - 1] == 1 and bool(self.rows[top - 1][0])
            if self._score(top - 1) >= 0:
                return (top, False) if is_title else (top - 1, True)
            top -= 1
        return top, False

    def _recurs(self, place: int, column: int) -> bool:
        row, copies = self.rows[place], self._copies[place]
        if copies > 1 and not self._names_over_values(place):
            counts = [profile.counts[row[c].casefold()] for c, profile in self.profiles.items()]
            is_reprinted = self.width > 2 and max(counts) <= copies <= len(self.used) / 4
            copies = copies if is_reprinted else 1
        if self.filled[place] == 1 and self.width > 2:  # such a row is not in the counts
            copies = 0
        return self.profiles[column].counts[row[column].casefold()] > copies

    def _score(self, place: int) -> int:
        """Add up each cell's signs of being a name (above 0) or a value (below 0)."""
        row, score, prose, numbers = self.rows[place], 0, 0, 0
        is_numbered = self._is_numbered(row)
        for column, profile in self.profiles.items():
            cell = row[column]
            kind = type_of(cell)
            if kind is CellType.BLANK:
                continue
            if profile.holds_values and kind is profile.cell_type and not is_numbered:
                numbers -= 2
            elif profile.holds_values:
                score += 2
            elif cell.casefold() in _USUAL_NAMES or name_words(cell)[-1:] == ["id"]:
                score += 2 if profile.counts[cell.casefold()] <= self._copies[place] else -1
            elif profile.words >= 3 and not profile.repeats:
                prose += _score_over_prose(cell, profile)
            elif profile.counts[cell.casefold()] > 1 and self._recurs(place, column):
                score -= 2
            elif profile.repeats:
                score += 1
            elif profile.shape and "0" in profile.shape:
                score += -1 if shape_of(cell) == profile.shape else 1
        score += max(prose, -2)
        return score if score >= 0 and self._could_be_numbered(row, score > 0) else score + numbers

    def _could_be_numbered(self, row: Row, has_names: bool) -> bool:
        """Whether a row's only values are years or 1, 2, 3, and may be names."""
        columns = [c for c in self.profiles if type_of(row[c]) in (CellType.NUMBER, CellType.DATE)]
        cells = [row[column] for column in columns]
        counting = ([str(first + n) for n in range(len(cells))] for first in (0, 1))
        if self._are_years(row, columns):
            below = [cell for column in columns for cell in self.profiles[column].counts]
            return has_names or sum(len(c) == 4 and c.isdigit() for c in below) == len(columns)
        return has_names and len(cells) > 2 and cells in counting

    def _are_years(self, row: Row, columns: list[int]) -> bool:
        return all(self.profiles[column].is_lone_year(row[column]) for column in columns)

    def _is_numbered(self, row: Row) -> bool:
        """Whether the numbers in a row are names: 2022, 2023 or 0, 1, 2 or 400, 410, 420 ...."""
        columns = [c for c in self.profiles if type_of(row[c]) is CellType.NUMBER]
        columns = columns[: JUDGED_COLUMNS // 2]
        if len(columns) < 2 or not all(row[column].isdecimal() for column in columns):
            return False
        numbers = [int(row[column][:18]) for column in columns]
        steps = {after - before for before, after in pairwise(numbers)}
        if len(numbers) > 5 and len(steps) == 1 and min(steps) > 0:
            return True
        if len(steps) == 1 and self._are_years(row, columns):
            return 0 < abs(steps.pop()) <= 10
        below = [other[columns[0]] for other in self.rows[-5:] if other is not row]
        is_from_zero = steps == {1} and numbers[0] == 0 and columns[0] == min(self.profiles)
        return is_from_zero and all("." in cell for cell in below)
