"""Large synthetic uploads, made by resampling the MercaFresh customers."""

from pathlib import Path

import numpy as np

from nbcore.samples import SAMPLES


def customers_csv(folder: str, n_rows: int, seed: int = 0) -> Path:
    rng = np.random.default_rng(seed)
    frame = SAMPLES["customers"].load().sample(n_rows, replace=True, random_state=seed)
    frame["Customer ID"] = np.char.add("C", np.arange(n_rows).astype(str))
    for name in "Monthly spend (€)", "Distance to store (km)":
        frame[name] = (frame[name] * rng.lognormal(0, 0.05, n_rows)).round(2)
    frame.to_csv(path := Path(folder, f"{n_rows}-{seed}.csv"), index=False)
    return path
