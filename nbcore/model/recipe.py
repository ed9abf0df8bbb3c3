"""The settings that decide what is counted. Changing one means reading the data again."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

from nbcore.errors import InputError
from nbcore.likelihoods.catalogue import CATALOGUE
from nbcore.likelihoods.words import WEIGHTINGS

VARIANTS = {
    "auto": "Auto",
    "mixed": "Mixed",
    "gaussian": "Gaussian",
    "multinomial": "Multinomial",
    "bernoulli": "Bernoulli",
    "categorical": "Categorical",
}
KINDS = {kind: entry.title for kind, entry in CATALOGUE.items()}
NUMBER_KINDS = (*(kind for kind, entry in CATALOGUE.items() if entry.shaped), "table", "counts")


@dataclass(frozen=True)
class Recipe:
    variant: str = "auto"
    likelihoods: tuple[tuple[str, str], ...] = ()  # number column -> one of NUMBER_KINDS
    bins: int = 10
    binarize: float | Literal["auto"] = 0.0
    cuts: tuple[tuple[str, float], ...] = ()
    weighting: str | None = None  # of words; None leaves it to the variant
    stop_words: bool = False
    word_pairs: bool = False
    pairs: bool = True  # whether Auto may add pairs of columns

    def __post_init__(self) -> None:
        _require(self.variant, tuple(VARIANTS), "variant")
        _require(self.weighting, (None, *WEIGHTINGS), "weighting")
        for column, kind in self.likelihoods:
            _require(kind, NUMBER_KINDS, f"The likelihood for “{column}”")
        if not all(isinstance(cut, Real) for _, cut in self.cuts):
            raise InputError("Each of the cuts must be a number.")
        if not (isinstance(self.bins, Integral) and self.bins >= 2):
            raise InputError(f"bins must be a whole number, 2 or more, not {self.bins!r}.")
        _require(self.pairs, (True, False), "pairs")
        if self.binarize != "auto" and not isinstance(self.binarize, Real):
            raise InputError(f"binarize must be a number or 'auto', not {self.binarize!r}.")


def _require(value: object, allowed: tuple[object, ...], what: str) -> None:
    if value not in allowed:
        raise InputError(f"{what} must be one of {', '.join(map(repr, allowed))}, not {value!r}.")
