"""Write the synthetic MercaFresh files. Run `python -m data.generate` from the checkout."""

from pathlib import Path

from numpy.random import RandomState

from data import months, tables, texts

SEED = 7
MAKERS = {
    "customers": tables.customers,
    "months": months.customer_months,
    "orders": tables.orders,
    "baskets": tables.baskets,
    "reviews": texts.reviews,
    "inbox": texts.inbox,
}


def write_all(folder: Path) -> None:
    for name, make in MAKERS.items():
        # RandomState, unlike Generator, promises the same numbers in every NumPy release.
        table = make(RandomState(SEED))
        table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    write_all(Path(__file__).parent)
