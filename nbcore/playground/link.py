"""The Playground's settings as plain values, for the address bar and for the visitor's memory."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field

from nbcore.errors import InputError
from nbcore.evaluation.tuning import ALPHAS, VARIANCE_SMOOTHINGS
from nbcore.playground.drawing import MOST_CLASSES, Drawing
from nbcore.playground.fit import BELLS, VARIANTS, Setup
from nbcore.playground.scenes import FIRST, SCENES

Label = Annotated[int, Field(ge=0, lt=MOST_CLASSES)]


class DrawingLink(BaseModel, frozen=True):
    scene: Literal[tuple(SCENES)] | None = None  # type: ignore[valid-type]
    drawing: str | None = None
    # An upload's key and a drawing made from it. A name that starts with "_" is in no address.
    private: Annotated[tuple[str, str] | None, Field(alias="_drawing")] = None
    variant: Literal[VARIANTS] = BELLS  # type: ignore[valid-type]
    alpha: Literal[ALPHAS] = 1.0  # type: ignore[valid-type]
    var_smoothing: Literal[VARIANCE_SMOOTHINGS] = 1e-9  # type: ignore[valid-type]
    prior: tuple[Label, Annotated[float, Field(gt=0, lt=1)]] | None = None
    rivals: bool = False

    @classmethod
    def of(cls, setup: Setup, rivals: bool) -> Self:
        drawing, values = setup.drawing, _model_settings(setup)
        if drawing.upload:
            values["_drawing"] = drawing.upload, drawing.packed()
        elif not (setup.scene and drawing is SCENES[setup.scene].drawing):
            values["drawing"] = drawing.packed()
        return cls(scene=setup.scene, rivals=rivals, **values)

    def setup(self, uploads: Collection[str]) -> Setup:
        """A private drawing opens only while its upload is among these."""
        scene = self.scene
        if self.drawing:
            drawing = Drawing.unpacked(self.drawing)
        elif self.private and not scene:
            if self.private[0] not in uploads:
                raise InputError("Your drawing is gone, with the file that it was made from.")
            drawing = Drawing.unpacked(self.private[1], self.private[0])
        else:
            drawing = SCENES[scene := scene or FIRST].drawing
        origin = SCENES[scene].drawing if scene else drawing
        return Setup(drawing, scene, origin, **_model_settings(self))

    def values(self) -> dict[str, Any]:
        """Return every setting, with None for one that is as usual."""
        given = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        return dict.fromkeys(NAMES) | given


NAMES = tuple(field.alias or name for name, field in DrawingLink.model_fields.items())


def _model_settings(source: Setup | DrawingLink) -> dict[str, Any]:
    return {name: getattr(source, name) for name in ("variant", "alpha", "var_smoothing", "prior")}
