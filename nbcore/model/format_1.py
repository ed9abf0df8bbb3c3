"""A model saved in format 1, rewritten as format 2. The words here are those in such files."""

from typing import Any

_KINDS = {
    "Gaussian": "bell",
    "Bernoulli": "cut",
    "Multinomial": "counts",
    "Categorical": "table",
    "Binned": "bins",
    "Kernel": "kernel",
    "Words": "words",
}
_REASONS = {  # by how the stored sentence starts
    "You chose": "chosen",
    "No other curve": "unbeaten",
    "It predicts unseen": "predicts-better",
    "It predicts as well": "fits-better",
    "These counts": "shares-of-a-total",
    "Unseen rows": "best-for-words",
}


def upgraded(body: dict[str, Any]) -> dict[str, Any]:
    model = _untyped(body["model"])
    counted = model["counted"]
    encoder = counted["encoder"]
    return body | {
        "baseline": {},
        "recipe": _untyped(body["recipe"]) | {"pairs": False},
        "classes": _untyped(body["classes"]),
        "smoothing": model["smoothing"],
        "class_count": counted["class_count"],
        "numbers": encoder["numbers"],
        "categories": encoder["categories"],
        "texts": [text | {"word_pairs": text["pairs"]} for text in encoder["texts"]],
        "terms": [term | {"reason": _reason(term["reason"])} for term in counted["terms"]],
        "pairs": [],
    }


def _reason(sentence: str) -> str:
    return next((name for start, name in _REASONS.items() if sentence.startswith(start)), "usual")


def _untyped(value: Any) -> Any:
    """Drop the class names by which format 1 marked every object."""
    if isinstance(value, list):
        return [_untyped(item) for item in value]
    if not isinstance(value, dict):
        return value
    if (kind := value["type"]) in ("integers", "floats"):
        return {kind: value["values"]}
    found = {name: _untyped(item) for name, item in value.items() if name != "type"}
    if power := found.pop("power", None):
        return found | power | {"kind": "yeo-johnson"}
    if kind == "Multinomial":
        found.setdefault("limits", None)
    return found | {"kind": _KINDS[kind]} if kind in _KINDS else found
