"""Large synthetic uploads."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from nbcore.samples import SAMPLES


def customers(n_rows: int, seed: int = 0) -> bytes:
    """Resample the MercaFresh customers."""
    rng = np.random.default_rng(seed)
    frame = SAMPLES["customers"].load().sample(n_rows, replace=True, random_state=seed)
    frame["Customer ID"] = np.char.add("C", np.arange(n_rows).astype(str))
    for name in "Monthly spend (€)", "Distance to store (km)":
        frame[name] = (frame[name] * rng.lognormal(0, 0.05, n_rows)).round(2)
    return _as_csv(frame)


def customers_csv(folder: str, n_rows: int, seed: int = 0) -> Path:
    (path := Path(folder, f"{n_rows}-{seed}.csv")).write_bytes(customers(n_rows, seed))
    return path


def wide(n_rows: int, n_columns: int, n_classes: int, n_targets: int = 1) -> bytes:
    """Make bells whose means differ by class."""
    rng = np.random.default_rng(0)
    labels = np.arange(n_rows) % n_classes
    values = rng.normal(rng.normal(0, 0.3, (n_classes, n_columns))[labels]).round(3)
    classes = np.char.add("c", labels.astype(str))
    targets = {f"other {number}": rng.permutation(classes) for number in range(1, n_targets)}
    frame = pd.DataFrame(values).add_prefix("x").assign(**targets, **{"class": classes})
    return _as_csv(frame.sample(frac=1, random_state=0))


def texts(n_rows: int, n_words: int, n_classes: int) -> bytes:
    """Make texts whose words follow Zipf's law, a twentieth of them shifted by the class."""
    rng = np.random.default_rng(0)
    letters = rng.choice(np.array([*"abcdefghijklmnopqrstuvwxyz"]), (50_000, 5))
    vocabulary = np.array(["".join(word) for word in letters], object)
    labels = rng.integers(n_classes, size=n_rows)
    ranks = (len(vocabulary) ** rng.random((n_rows, n_words))).astype(np.int32)
    ranks += (rng.random(ranks.shape) < 0.05) * labels[:, None].astype(np.int32) * 97
    rows = [" ".join(vocabulary[row % len(vocabulary)]) for row in ranks]
    return _as_csv(pd.DataFrame({"text": rows, "class": np.char.add("c", labels.astype(str))}))


def _as_csv(frame: pd.DataFrame) -> bytes:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    csv.write_csv(table, out := io.BytesIO(), csv.WriteOptions(quoting_style="none"))
    return out.getvalue()
