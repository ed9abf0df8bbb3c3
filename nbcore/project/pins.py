"""Pinned set-ups, each named after what sets it apart."""

from nbcore.evaluation.phrasing import Phrasing
from nbcore.model.recipe import VARIANTS
from nbcore.project.project import Project
from nbcore.project.settings import Pin
from nbcore.wording import listing, number

_LONGEST_NAME = 150


def is_current(pin: Pin, project: Project, variant: str) -> bool:
    return project.changed(variant=variant).pin("").settings == pin.settings


def new_pin(project: Project, variant: str, words: Phrasing) -> Pin:
    """Pin the present set-up, whose variant may be a guess, under a name of its own.

    >>> new_pin(Project(left_out=("Age",), alpha=5.0), "auto", Phrasing()).name
    'Pin 1: Auto, without “Age”, alpha 5'
    """
    left_out = listing([f"“{words.column(name)}”" for name in project.left_out], 3)
    traits = [VARIANTS[variant], f"without {left_out}" if left_out else "all columns"]
    traits += [f"alpha {number(project.alpha)}"] * (project.alpha != Project().alpha)
    taken = {pin.name.partition(":")[0] for pin in project.pins}
    free = next(f"Pin {n}" for n in range(1, len(taken) + 2) if f"Pin {n}" not in taken)
    return project.changed(variant=variant).pin(f"{free}: {', '.join(traits)}"[:_LONGEST_NAME])
