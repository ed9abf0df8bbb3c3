"""A model as JSON. docs/saved-format.md describes the fields."""

import hashlib
import json
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import numpy as np

from nbcore.encoding.encoder import Encoder
from nbcore.encoding.features import Category
from nbcore.encoding.text import Text
from nbcore.errors import InputError
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.bernoulli import Bernoulli
from nbcore.likelihoods.binned import Binned
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.kernel import Kernel
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.likelihoods.power import Power
from nbcore.likelihoods.words import Words
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted, Term
from nbcore.tables.schema import Column, Role, Schema

FORMAT, VERSION = "naive-bayes-explorer", 1
# The only classes that a file can name. Their names and fields are part of the format.
_LIKELIHOODS = (Gaussian, Power, Bernoulli, Multinomial, Categorical, Binned, Kernel, Words)
_STRUCTURE = (Model, Counted, Term, Smoothing, Recipe, Encoder, Category, Text)
_TYPES: dict[str, Any] = {kind.__name__: kind for kind in (*_LIKELIHOODS, *_STRUCTURE)}


@dataclass(frozen=True, eq=False)
class Saved:
    """A model with all that is needed to use it away from its training data."""

    model: Model
    recipe: Recipe
    classes: tuple[Any, ...]
    columns: tuple[str, ...]  # as given to fit, used or not
    named: bool = True  # False where the columns came from an array, and go by position
    target: str = ""
    schema: Schema | None = None
    decision: dict[str, Any] = field(default_factory=dict)  # plain JSON values
    baseline: dict[str, Any] = field(default_factory=dict)  # the same: what training looked like

    def to_json(self) -> str:
        body = {f.name: _pack(getattr(self, f.name)) for f in fields(self) if f.name != "schema"}
        body["schema"] = (self.schema or _implied_schema(self.model.counted.encoder)).to_dict()
        whole = {"format": FORMAT, "version": VERSION, "sha256": _digest(body), **body}
        return json.dumps(whole, ensure_ascii=False, allow_nan=False)

    @classmethod
    def from_json(cls, data: bytes) -> "Saved":
        damaged = InputError("This model file is damaged or cut off. Save the model again.")
        try:
            body = json.loads(data)
        except (ValueError, RecursionError):
            body = {"format": FORMAT} if FORMAT.encode() in data[:200] else None
        if not isinstance(body, dict) or body.pop("format", None) != FORMAT:
            raise InputError("This is not a model saved by Naive Bayes Explorer (a .json file).")
        version = body.pop("version", None)
        if isinstance(version, int) and version > VERSION:
            raise InputError(
                f"This model has format version {version}, which is newer than this program reads "
                f"({VERSION}). Upgrade Naive Bayes Explorer."
            )
        try:
            if version != VERSION or body.pop("sha256") != _digest(body):
                raise damaged
            schema, decision = Schema.from_dict(body.pop("schema")), body.pop("decision")
            plain = {"decision": decision, "baseline": body.pop("baseline", {})}
            saved = cls(**{k: _unpack(v) for k, v in body.items()}, schema=schema, **plain)
            if len(saved.classes) != len(saved.model.prior) or not saved.model.scorers:
                raise damaged
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise damaged from error
        return saved


def _digest(body: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _pack(value: Any) -> Any:
    if is_dataclass(value):
        packed = {f.name: _pack(getattr(value, f.name)) for f in fields(value)}
        return {"type": type(value).__name__, **packed}
    if isinstance(value, np.ndarray):
        cells = value.tolist() if np.isfinite(value).all() else value.astype(str).tolist()
        return {"type": "integers" if value.dtype.kind in "iu" else "floats", "values": cells}
    if isinstance(value, tuple):
        return [_pack(item) for item in value]
    if isinstance(value, float) and not np.isfinite(value):
        return {"type": "floats", "values": str(value)}
    return value.item() if isinstance(value, np.generic) else value


def _unpack(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_unpack(item) for item in value)
    if not isinstance(value, dict):
        return value
    kind = value.pop("type")
    if kind in ("integers", "floats"):
        return np.array(value["values"], np.intp if kind == "integers" else np.float64)[()]
    return _TYPES[kind](**{name: _unpack(item) for name, item in value.items()})


def _implied_schema(encoder: Encoder) -> Schema:
    """Describe the columns of a model that was fitted without a file."""
    roles = dict.fromkeys(encoder.numbers, Role.NUMBER)
    roles |= {c.column: Role.DATE if c.part else Role.CATEGORY for c in encoder.categories}
    roles |= {text.name: Role.TEXT for text in encoder.texts}
    return Schema(tuple(Column(name, role, "As in training.") for name, role in roles.items()))
