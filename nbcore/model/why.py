"""Why a column has its likelihood, or is left out. Code compares these, never their sentences."""

from enum import Enum, StrEnum


class Reason(Enum):
    """The values are ids in saved files."""

    USUAL = "usual"
    CHOSEN = "chosen"
    UNBEATEN = "unbeaten"
    PREDICTS_BETTER = "predicts-better"
    FITS_BETTER = "fits-better"
    ANY_SHAPE = "any-shape"
    SHARES_OF_A_TOTAL = "shares-of-a-total"
    BEST_FOR_WORDS = "best-for-words"


SENTENCES = {
    Reason.CHOSEN: "You chose it.",
    Reason.UNBEATEN: "No other curve does clearly better on unseen rows.",
    Reason.PREDICTS_BETTER: "It predicts unseen rows better than a plain bell.",
    Reason.FITS_BETTER: "It predicts as well as a plain bell, which misses the shape.",
    Reason.ANY_SHAPE: "It fits any shape, and there are too many columns and classes to try more.",
    Reason.SHARES_OF_A_TOTAL: (
        "These counts predict unseen rows better as shares of one total than one by one."
    ),
    Reason.BEST_FOR_WORDS: (
        "Unseen rows are predicted best by {weighting}, with alpha times {scale:g}."
    ),
}
USUAL_SENTENCES = {  # by the likelihood's kind
    "bell": "Each class gets a bell.",
    "counts": "Read as counts that share one table.",
    "cut": "Turned into yes or no at a cut.",
    "bins": "It has too many values for a table, so it is cut into ranges.",
    "table": "Each level gets a chance per class.",
    "words": "It is free text.",
}


class LeftOut(StrEnum):
    IDENTIFIER = "It is an identifier."
    CONSTANT = "It never varies."
    TEXT = "Free text needs Multinomial, Bernoulli or Auto."
    CATEGORY = "A bell needs numbers; Mixed and Auto take categories too."
    NEGATIVE = (
        "It has negative values, which cannot be counts. Gaussian, Mixed and Auto can use it."
    )

    @property
    def suits_another_variant(self) -> bool:
        return self not in (LeftOut.IDENTIFIER, LeftOut.CONSTANT)
