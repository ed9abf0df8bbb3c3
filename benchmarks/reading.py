"""Time read_table against pandas.read_csv on synthetic files, and measure its peak memory."""

import csv
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from nbcore.samples import SAMPLES
from nbcore.tables.reader import read_table

ROWS = 1_000_000
READERS: dict[str, Callable[[Path], pd.DataFrame]] = {"ours": read_table, "pandas": pd.read_csv}


def customers(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "customer_id": np.char.add("C", random.permutation(rows).astype(str)),
            "age": random.integers(18, 90, rows),
            "spend": random.lognormal(5, 1, rows).round(2),
            "rating": random.normal(3, 1, rows).round(1),
            "visits": random.poisson(3, rows),
            "region": random.choice(["North", "South", "East", "West"], rows),
            "payment": random.choice(["credit card", "bank transfer", "cash"], rows),
            "member": random.integers(0, 2, rows),
            "churn": random.choice(["yes", "no"], rows),
        }
    )


def measurements(rows: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, 10)).round(4)
    return pd.DataFrame(values).add_prefix("sensor_")


def from_windows(rows: int) -> pd.DataFrame:
    frame = customers(rows)
    frame.attrs["to_csv"] = {"lineterminator": "\r\n", "quoting": csv.QUOTE_NONNUMERIC}
    return frame


def with_blanks(rows: int) -> pd.DataFrame:
    frame = customers(rows)
    return frame.mask(np.random.default_rng(1).random(frame.shape) < 0.05)


def with_accents(rows: int) -> pd.DataFrame:
    return customers(rows).replace({"region": {"South": "Málaga", "North": "León"}})


def answers(rows: int) -> pd.DataFrame:
    scale = ["never", "seldom", "often", "always", "no opinion"]
    return pd.DataFrame(np.random.default_rng(0).choice(scale, (rows, 10))).add_prefix("question_")


def reviews(rows: int) -> pd.DataFrame:
    return SAMPLES["reviews"].load().sample(rows, replace=True, random_state=0)


TABLES = customers, from_windows, measurements, with_blanks, with_accents, answers, reviews


def write(make: Callable[[int], pd.DataFrame], rows: int, path: Path) -> None:
    frame = make(rows)
    frame.to_csv(path, index=False, **frame.attrs.get("to_csv", {}))


def best_seconds(path: Path) -> dict[str, float]:
    """Let the readers take turns, so that a busy moment slows both."""
    best = dict.fromkeys(READERS, float("inf"))
    for _ in range(3):
        for name, read in READERS.items():
            start = time.perf_counter()
            read(path)
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def peak_megabytes(reader: str, path: Path) -> float:
    """Return how far one read raises this process's peak memory."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    READERS[reader](path)
    after = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (after - before) / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    print("table              rows  file MB  seconds  x pandas  peak MB  pandas peak MB")
    # Each step runs in a new process, so that no step's memory counts toward another's peak.
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with fresh, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for make in TABLES:
            fresh.submit(write, make, ROWS, path).result()
            seconds = fresh.submit(best_seconds, path).result()
            peak = {name: fresh.submit(peak_megabytes, name, path).result() for name in READERS}
            print(
                f"{make.__name__:<13}{ROWS:>10,}{path.stat().st_size / 2**20:>9.0f}"
                f"{seconds['ours']:>9.2f}{seconds['ours'] / seconds['pandas']:>10.2f}"
                f"{peak['ours']:>9.0f}{peak['pandas']:>16.0f}"
            )
