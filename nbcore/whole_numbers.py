"""A test that the reader shares with the model. It is apart so that reading needs no SciPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def are_whole(values: NDArray[Any]) -> bool:
    """Whether every number is a whole one that a float holds exactly. NaN is not."""
    return values.dtype.kind != "f" or bool(
        ((values == np.floor(values)) & (np.abs(values) < 2**53)).all()
    )
