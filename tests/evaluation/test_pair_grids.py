from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nbcore.charts.base import Palette
from nbcore.charts.pair_tiles import tiles
from nbcore.evaluation import training
from nbcore.evaluation.pair_grids import grid
from studies import study_of


@pytest.mark.parametrize("other_classes", [0, 0.3])
def test_a_grid_finds_the_threshold_and_holds_the_files_own_shares(other_classes):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"age": rng.integers(1, 11, 3000), "plan": rng.choice(["<b>a", "b", None], 3000)}
    )
    risk = np.where((frame.age <= 3) == (frame.plan == "b"), 0.7, 0.1)
    frame["y"] = np.where(rng.random(3000) < risk, "left", "stayed")
    frame.loc[rng.random(3000) < other_classes, "y"] = "paused"
    study = study_of(frame, "y")
    naive = training.fold(study.problem, replace(study.recipe, pairs=False))
    found = grid(study, study.fitted.counted.pairs[0], naive.out_of_fold(study.smoothing))

    assert (found.columns, found.bands[0]) == (("plan", "age"), ["<b>a", "b"])
    assert found.rows.sum() == frame.plan.notna().sum()
    ends = [band.split(" to ") for band in found.bands[1]]
    assert "3" in [end[-1] for end in ends]
    down, across = at = found.worst
    inside = frame.age.between(int(ends[across][0]), int(ends[across][-1]))
    outcomes = frame.y[inside & (frame.plan == found.bands[0][down])]
    assert found.happened[at] == pytest.approx((outcomes == study.classes[found.label]).mean())
    assert abs(found.naive[at] - found.happened[at]) > 3 * abs(
        found.mended[at] - found.happened[at]
    )
    chart = tiles(found, found.happened, Palette.of(study), found.naive)
    assert chart.layout.yaxis.ticktext[0] == "&lt;b&gt;a"
