"""The user's own words, and the one way to put them in a sentence."""

import re
from dataclasses import dataclass
from typing import Any

from nbcore.evaluation.problem import Problem
from nbcore.own_words import OwnWords, noun_forms, verb_forms, with_article
from nbcore.samples import Sample

# A label such as "yes", "high" or "1" says nothing without its column.
_BARE_LABEL = re.compile(r"(?i).{0,3}|.*\d.*|true|false|high|medium|good|none|other")
_DATE_PARTS = ("year)", "month)", "weekday)", "hour)")


@dataclass(frozen=True)
class Phrasing:
    """Each text field is a slot that `say` fills. A sentence is one template, never pieces.

    >>> Phrasing(rows="customers", outcome="leave").say("{rows} that {outcome}: {n:,}.", n=1200)
    'Customers that leave: 1,200.'
    """

    question: str = ""
    row: str = "row"
    rows: str = "rows"
    outcome: str = "are real cases"  # what several rows do: "leave"
    outcome_of_one: str = "is a real case"  # "leaves"
    action: str = ""  # "a call"; empty where none was named
    actions: str = "actions"
    columns: tuple[tuple[str, str], ...] = ()  # the file's name, and the one to show
    classes: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(
        cls,
        problem: Problem,
        positive: int,
        sample: Sample | None = None,
        own: OwnWords | None = None,
    ) -> "Phrasing":
        """Take each word from the user, or else from a built-in set, or else from the data."""
        own, target, label = own or OwnWords(), problem.framing.target, problem.classes[positive]
        names = cls(
            columns=_distinct(own.columns, tuple(problem.table.schema.roles)),
            classes=_distinct(own.classes, problem.classes),
        )
        usual = usual_words(problem, positive, sample)
        unnamed = "case" if is_frequency_table(problem) else "row"
        row, rows = noun_forms(own.row.strip() or usual.row or unnamed)
        one, several = verb_forms(own.outcome.strip() or usual.outcome)
        if several:
            question = f"Which {rows} {several}?"
        else:
            one, several, question = unnamed_outcome(names.column(target), names.label(label), rows)
            if len(problem.classes) > 2:
                question = names.say("Can we predict “{column}”?", column=target)
        is_as_usual = own.row in ("", usual.row) and own.outcome in ("", usual.outcome)
        if sample and sample.target == target and is_as_usual:
            question = sample.question if usual.outcome or len(problem.classes) > 2 else question
        action = own.action.strip() or usual.action
        actions = noun_forms(action)[1] or "actions"
        named = names.columns, names.classes
        return cls(question, row, rows, several, one, with_article(action), actions, *named)

    def say(self, template: str, **slots: Any) -> str:
        """Fill a whole sentence. The slots `column` and `label` take a name from the file."""
        for slot, shown in ("column", self.column), ("label", self.label):
            if slot in slots:
                slots[slot] = shown(slots[slot])
        text = template.format_map(vars(self) | slots)
        is_own_name = template.startswith(("{column", "{label", "{name"))
        return text if is_own_name else text[:1].upper() + text[1:]

    def column(self, name: str) -> str:
        """Return the name to show for a column, or for a part of it such as "Joined (month)"."""
        shown, (whole, bracket, part) = dict(self.columns), name.rpartition(" (")
        if name not in shown and whole in shown and part in _DATE_PARTS:
            return f"{shown[whole]}{bracket}{part}"
        return shown.get(name, name)

    def label(self, name: object) -> str:
        """Return the name to show for a class."""
        return dict(self.classes).get(str(name), str(name))

    @property
    def cases(self) -> str:
        return f"{self.rows} that {self.outcome}"


def is_frequency_table(problem: Problem) -> bool:
    """Whether the rows count cases. Other weights are scaled to add up to the number of rows."""
    return problem.n_labelled != len(problem.labelled)


def usual_words(problem: Problem, positive: int, sample: Sample | None) -> OwnWords:
    """Return a built-in set's words, as far as they fit the question that is asked of it."""
    if sample is None:
        return OwnWords()
    if (problem.framing.target, problem.classes[positive]) != (sample.target, sample.positive):
        return OwnWords(sample.words.row)
    return sample.words


def unnamed_outcome(target: str, label: str, rows: str = "rows") -> tuple[str, str, str]:
    """Word an outcome that nobody has named: of one row, of several, and as a question."""
    if not target or not _BARE_LABEL.fullmatch(label):
        return (
            f"is marked “{label}”",
            f"are marked “{label}”",
            f"Which {rows} are marked “{label}”?",
        )
    return (
        f"is marked “{label}” under “{target}”",
        f"are marked “{label}” under “{target}”",
        f"Can we predict when “{target}” is “{label}”?",
    )


def _distinct(
    wished: tuple[tuple[str, str], ...], names: tuple[str, ...]
) -> tuple[tuple[str, str], ...]:
    """Keep the display names that apply. Where two would be alike, add the file's own."""
    shown = {name: " ".join(dict(wished).get(name, "").split()) or name for name in names}
    taken = list(shown.values())
    return tuple(
        (name, new if taken.count(new) == 1 else f"{new} ({name})")
        for name, new in shown.items()
        if new != name
    )
