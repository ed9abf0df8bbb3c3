"""The settings, grouped by what they belong to. None leaves a setting to the app.

A field's name is its name in links and in project files, so it must not change.
"""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from nbcore.decision.costs import NOBODY
from nbcore.evaluation.metrics import METRICS
from nbcore.evaluation.tuning import ALPHAS, VARIANCE_SMOOTHINGS
from nbcore.likelihoods.words import WEIGHTINGS
from nbcore.model.recipe import NUMBER_KINDS, VARIANTS
from nbcore.tables.reader import ReadOptions

MOST_BINS, MOST_CUTS, MOST_PINS = 50, 9, 12
MOST_MONEY, MOST_CASES = 1e12, 10**9
SAVING = "saving"  # as the score that decides


def _among(allowed: Collection[Any]) -> AfterValidator:
    def check(value: Any) -> Any:
        if value not in allowed:
            raise ValueError("not one of the choices")
        return value

    return AfterValidator(check)


Money = Annotated[float, Field(ge=0, le=MOST_MONEY)]
Threshold = Annotated[float, Field(ge=0, le=NOBODY)]
Phrase = Annotated[str, Field(max_length=200)]
MetricName = Annotated[str, _among(METRICS)]
ColumnSet = Annotated[tuple[str, ...], AfterValidator(lambda names: tuple(sorted(set(names))))]
Cell = str | float | None


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


class ModelSettings(Frozen):
    """What makes one model of a question differ from another."""

    variant: Annotated[str, _among(VARIANTS)] | None = None
    alpha: Annotated[float, _among(ALPHAS)] = 1.0
    var_smoothing: Annotated[float, _among(VARIANCE_SMOOTHINGS)] = VARIANCE_SMOOTHINGS[0]
    left_out: ColumnSet = ()
    likelihoods: Mapping[str, Annotated[str, _among(NUMBER_KINDS)]] = {}
    bins: Annotated[int, Field(ge=2, le=MOST_BINS)] = 10
    cuts: Mapping[str, float] = {}  # Bernoulli's
    weighting: Annotated[str, _among(WEIGHTINGS)] | None = None
    stop_words: bool = False
    word_pairs: bool = False
    pairs: bool = True


class Pin(Frozen):
    """A set-up to come back to."""

    name: Phrase
    settings: ModelSettings


class AppliedFix(NamedTuple):
    label: Phrase
    setting: str
    earlier: bool | int | float | str | None  # the value that takes it back
    column: str  # if it changed one column's entry in the setting


class Edits(Frozen):
    """The values typed over one row's own on Explain."""

    row: int | None
    cells: Mapping[str, Cell]


class ClassSettings(Frozen):
    """What holds for one class of interest."""

    priors: Literal["equal"] | Annotated[float, Field(gt=0, lt=1)] | None = None
    base_rate: Annotated[float, Field(ge=0, lt=100)] | None = None  # a percentage
    threshold: Threshold | None = None  # a probability, under a fixed loss
    least_loss: Threshold | None = None  # an amount, under a loss column
    outcome_word: Phrase = ""
    action_word: Phrase = ""
    is_sale: bool = False  # money is a sale won, not a loss prevented


class TargetSettings(ClassSettings):
    """What holds for one target."""

    positive: str | None = None
    target_cuts: Annotated[tuple[float, ...], Field(max_length=MOST_CUTS)] | None = None
    smallest_class: Annotated[int, Field(ge=1)] = 1
    known_beforehand: ColumnSet = ()  # as the user has confirmed
    class_names: Mapping[str, Phrase] = {}

    # A cost is None until the user enters it.
    action_cost: Money | None = None
    loss: Money | None = None
    loss_column: str | None = None  # "" for a fixed amount
    prevented: Annotated[float, Field(ge=0, le=100)] | None = None  # a percentage
    monthly_volume: Annotated[int, Field(ge=1, le=MOST_CASES)] | None = None
    capacity: Annotated[int, Field(ge=0, le=MOST_CASES)] | None = None

    logistic_c: Annotated[float, Field(gt=0)] | None = None
    tree_depth: Annotated[int, Field(ge=1)] | None = None
    neighbours: Annotated[int, Field(ge=1)] | None = None
    slow_rivals: bool = False
    deciding_metric: Annotated[str, _among([*METRICS, SAVING])] | None = None
    pins: Annotated[tuple[Pin, ...], Field(max_length=MOST_PINS)] = ()

    fixes: tuple[AppliedFix, ...] = ()
    edits: Edits | None = None

    current_class: str | None = None  # whose ClassSettings these are, be it chosen or guessed
    other_classes: Mapping[str, ClassSettings] = {}


class DataSettings(Frozen):
    """How the file is read and tested, and what its parts are called."""

    reading: ReadOptions = ReadOptions()
    target: str | None = None
    group: str | None = "auto"  # these three: "auto", a column's name, or None for no column
    time: str | None = "auto"
    weight: str | None = "auto"
    all_rows: bool = False
    row_word: Phrase = ""
    column_names: Mapping[str, Phrase] = {}
    currency: Annotated[str, Field(max_length=8)] | None = None


class Views(Frozen):
    """Where the user is looking. Undo passes over these, and their controls judge their values."""

    distributions: str | None = None
    column: str | None = None
    classes: tuple[str, ...] | None = None
    weighted: bool = False
    at: float | None = None  # the value dragged along that column
    pair: str | None = None
    map_x: str | None = None
    map_y: str | None = None

    tune: str | None = None
    metric: MetricName | None = None
    compare: str | None = None

    checks: str | None = None

    case: str | None = None
    id: str = ""
    row: Annotated[int, Field(ge=0)] | None = None
    against: str | None = None
    decide_view: str | None = None
    score: str | None = None
    saved_costs: Mapping[str, float] = {}
    screen: int = 1
