"""A model as JSON. docs/saved-format.md describes the fields.

Every name in the file is written out here or in the likelihoods' catalogue, so that renaming a
class or a field cannot change the format.
"""

import hashlib
import json
import re
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from nbcore.encoding.encoder import Encoder
from nbcore.encoding.features import Category
from nbcore.encoding.text import Text
from nbcore.errors import InputError
from nbcore.likelihoods.base import Likelihood, Smoothing
from nbcore.likelihoods.catalogue import CATALOGUE
from nbcore.model import format_1
from nbcore.model.model import Model
from nbcore.model.pairs import BinnedColumn, Pair
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted, Term
from nbcore.model.why import Reason
from nbcore.tables.schema import Column, Role, Schema
from nbcore.whole_numbers import are_whole

FORMAT, VERSION = "naive-bayes-explorer", 2
MOST_BYTES = 100_000_000
HEAD_BYTES = 4_096
_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode())
_VERSION = re.compile(rb'"version"\s*:\s*(\d{1,9})\b')
_NOT_A_MODEL = "This is not a model saved by Naive Bayes Explorer (a .json file)."
_DAMAGED = "This model file is damaged or cut off. Save the model again."
# What the file calls each class's fields, in their order.
_NAMES: dict[type, str] = {
    Recipe: "variant likelihoods bins binarize cuts weighting stop_words word_pairs pairs",
    Smoothing: "alpha var_smoothing priors",
    Category: "name column levels part",
    BinnedColumn: "source position edges levels",
    Text: "name stop_words word_pairs vocabulary",
    **{entry.likelihood: entry.saved_as for entry in CATALOGUE.values()},
}


def check_head(head: bytes, n_bytes: int, any_size: bool = False) -> None:
    """Refuse a file by its size and its first HEAD_BYTES, before the rest is read or copied."""
    if not (mark := _MARK.search(head)) and n_bytes > HEAD_BYTES:
        raise InputError(_NOT_A_MODEL)
    if mark and (version := _VERSION.search(head)):
        _check_version(int(version[1]))
    if n_bytes > MOST_BYTES and not any_size:
        raise InputError(
            f"This file has {n_bytes / 1e6:,.0f} MB, and the limit is {MOST_BYTES // 10**6} MB. "
            "If you saved it yourself, open it in Python with NaiveBayes.load(path, any_size=True)."
        )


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
        counted, encoder = self.model.counted, self.model.counted.encoder
        body = {
            "classes": _pack(self.classes),
            "class_count": _pack(counted.class_count),
            "target": self.target,
            "columns": self.columns,
            "named": self.named,
            "schema": (self.schema or _implied_schema(encoder)).to_dict(),
            "decision": _as_read(self.decision),
            "baseline": _as_read(self.baseline),
            "recipe": _fields(self.recipe),
            "smoothing": _fields(self.model.smoothing),
            "numbers": encoder.numbers,
            "categories": [_fields(category) for category in encoder.categories],
            "texts": [_fields(text) for text in encoder.texts],
            "terms": [_pack_term(term) for term in counted.terms],
            "pairs": [_pack_pair(pair) for pair in counted.pairs],
        }
        whole = {"format": FORMAT, "version": VERSION, "sha256": _digest(body), **body}
        return json.dumps(whole, ensure_ascii=False, allow_nan=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, data: bytes, any_size: bool = False) -> "Saved":
        check_head(data[:HEAD_BYTES], len(data), any_size)
        try:
            body = json.loads(data)
        except (ValueError, RecursionError):
            body = {"format": FORMAT} if FORMAT.encode() in data[:200] else None
        if not isinstance(body, dict) or body.pop("format", None) != FORMAT:
            raise InputError(_NOT_A_MODEL)
        _check_version(version := body.pop("version", None))
        try:
            if version not in (1, VERSION) or body.pop("sha256") != _digest(body):
                raise ValueError("The digest differs.")
            saved = cls._from_fields(format_1.upgraded(body) if version == 1 else body)
            if len(saved.classes) != len(saved.model.prior) or not saved.model.scorers:
                raise ValueError("The parts do not fit together.")
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise InputError(_DAMAGED) from error
        return saved

    @classmethod
    def _from_fields(cls, body: dict[str, Any]) -> "Saved":
        encoder = Encoder(
            tuple(body["numbers"]),
            tuple(_built(Category, found) for found in body["categories"]),
            tuple(_built(Text, found) for found in body["texts"]),
        )
        terms = tuple(map(_unpack_term, body["terms"]))
        pairs = tuple(map(_unpack_pair, body["pairs"]))
        counted = Counted(encoder, terms, _unpack(body["class_count"]), pairs)
        return cls(
            Model(counted, _built(Smoothing, body["smoothing"])),
            _built(Recipe, body["recipe"]),
            tuple(body["classes"]),
            tuple(body["columns"]),
            body["named"],
            body["target"],
            Schema.from_dict(body["schema"]),
            body["decision"],
            body["baseline"],
        )


def _check_version(version: object) -> None:
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"This model has format version {version}, which is newer than this program reads "
            f"({VERSION}). Upgrade Naive Bayes Explorer."
        )


def _as_read(plain: dict[str, Any]) -> Any:
    """JSON turns keys into text, which changes their order in the digest."""
    return json.loads(json.dumps(plain))


def _digest(body: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _pack_term(term: Term) -> dict[str, Any]:
    return {
        "source": term.source,
        "positions": _pack(term.positions),
        "likelihood": _pack(term.likelihood),
        "reason": term.reason.value,
        "weight": term.weight,
        "offset": _pack(term.offset),
    }


def _unpack_term(found: dict[str, Any]) -> Term:
    where = found["source"], tuple(found["positions"])
    likelihood, offset = _unpack(found["likelihood"]), _unpack(found["offset"])
    return Term(*where, likelihood, Reason(found["reason"]), found["weight"], offset)


def _pack_pair(pair: Pair) -> dict[str, Any]:
    sides = [_fields(side) for side in pair.sides]
    return {"sides": sides, "pushes": _pack(pair.pushes), "share": pair.share}


def _unpack_pair(found: dict[str, Any]) -> Pair:
    first, second = (_built(BinnedColumn, side) for side in found["sides"])
    return Pair((first, second), _unpack(found["pushes"]), found["share"])


def _fields(value: Any) -> dict[str, Any]:
    names = zip(_NAMES[type(value)].split(), fields(value), strict=True)
    return {name: _pack(getattr(value, own.name)) for name, own in names}


def _built(kind: Any, found: dict[str, Any]) -> Any:
    return kind(*(_unpack(found[name]) for name in _NAMES[kind].split()))


def _pack(value: Any) -> Any:
    if isinstance(value, Likelihood):
        return {"kind": value.kind, **_fields(value)}
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "iu":
            return {"integers": value.tolist()}
        if not np.isfinite(value).all():
            return {"floats": value.astype(str).tolist()}
        return {"floats": (value.astype(np.int64) if are_whole(value) else value).tolist()}
    if isinstance(value, tuple):
        return [_pack(item) for item in value]
    if isinstance(value, float) and not np.isfinite(value):
        return {"floats": str(value)}
    return value.item() if isinstance(value, np.generic) else value


def _unpack(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_unpack(item) for item in value)
    if not isinstance(value, dict):
        return value
    if "kind" in value:
        return _built(CATALOGUE[value["kind"]].likelihood, value)
    if "integers" in value:
        return np.array(value["integers"], np.intp)
    return np.array(value["floats"], np.float64)[()]


def _implied_schema(encoder: Encoder) -> Schema:
    """Describe the columns of a model that was fitted without a file."""
    roles = dict.fromkeys(encoder.numbers, Role.NUMBER)
    roles |= {c.column: Role.DATE if c.part else Role.CATEGORY for c in encoder.categories}
    roles |= {text.name: Role.TEXT for text in encoder.texts}
    return Schema(tuple(Column(name, role, "As in training.") for name, role in roles.items()))
