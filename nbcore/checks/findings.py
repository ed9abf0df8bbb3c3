"""All the findings for one study, in order, and the verdict on them."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from nbcore.checks import contrasts, of_data, of_model
from nbcore.checks.diagnostics import Survey, survey
from nbcore.checks.finding import Finding
from nbcore.evaluation.study import Study
from nbcore.evaluation.telling import telling_columns

MOST_OF_A_KIND = 3


def findings(
    study: Study,
    seen: Survey | None = None,
    again: contrasts.Retest = contrasts.retest,
    known_beforehand: Collection[str] = (),
) -> list[Finding]:
    """Return the findings that need attention, the gravest first, and then the handled ones."""
    seen = seen or survey(study.problem, telling_columns(study.problem))
    shuffled = contrasts.against_shuffled(study, again)
    kinds: list[Iterable[Finding]] = [
        of_data.leaks(study, seen),
        questions(study, seen, again, known_beforehand),
        of_data.snags(study),
        [of_data.shuffled(study, shuffled)] if shuffled else [],
        of_data.copies(study),
        of_data.odd_values(study, seen),
        of_model.zeros(study),
        of_model.rare_classes(study),
        of_model.confidence(study),
        of_model.links(study, seen),
        of_model.misfits(study, seen),
    ]
    found = [each for kind in kinds for each in islice(kind, MOST_OF_A_KIND)]
    return sorted(found, key=lambda each: (each.handled, each.handled and each.kind == "zeros"))


def questions(
    study: Study, seen: Survey, again: contrasts.Retest, known_beforehand: Collection[str]
) -> Iterator[Finding]:
    """Ask what only the user knows, where one answer would clearly lower the score."""
    if not seen.leaks and (dominant := contrasts.dominant_column(study, seen.telling, again)):
        yield of_data.dominant(study, *dominant, known_beforehand)
    if order := contrasts.against_row_order(study, again):
        yield of_data.row_order(study, order)


def verdict(found: list[Finding]) -> str:
    pressing = [finding.headline for finding in found if not finding.handled]
    if not pressing:
        return "All clear on the checks listed below."
    first = pressing[0] if pressing[0].endswith("?") else f"{pressing[0]}."
    if len(pressing) > 1:
        return f"{first} That is the first of {len(pressing)} things to look at."
    return f"{first} The checks found nothing else to look at."
