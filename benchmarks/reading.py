"""Time read_table against pandas.read_csv on synthetic files, and measure its peak memory."""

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

from nbcore.tables.reader import read_table

SIZES = (100_000, 1_000_000)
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


def write(make: Callable[[int], pd.DataFrame], rows: int, path: Path) -> None:
    make(rows).to_csv(path, index=False)


def best_seconds(path: Path) -> dict[str, float]:
    """Let the readers take turns, so that a busy moment slows both."""
    best = dict.fromkeys(READERS, float("inf"))
    for _ in range(5):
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
        for make in (customers, measurements):
            for rows in SIZES:
                fresh.submit(write, make, rows, path).result()
                seconds = fresh.submit(best_seconds, path).result()
                peak = {name: fresh.submit(peak_megabytes, name, path).result() for name in READERS}
                print(
                    f"{make.__name__:<13}{rows:>10,}{path.stat().st_size / 2**20:>9.0f}"
                    f"{seconds['ours']:>9.2f}{seconds['ours'] / seconds['pandas']:>10.2f}"
                    f"{peak['ours']:>9.0f}{peak['pandas']:>16.0f}"
                )
