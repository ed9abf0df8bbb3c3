"""For evaluation/summary.py, until it calls auto.telling_columns."""

from nbcore.arrays import Integers, Matrix, Rows
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.kernel import Kernel
from nbcore.likelihoods.words import Words
from nbcore.model.weights import Judge

REFERENCE, best_kernel = Smoothing(), Kernel.learn


def best_words(
    counts: Matrix, labels: Integers, n_classes: int, _rows: Rows, _judge: Judge, weighting: str
) -> tuple[Words]:
    return (Words.learn(counts, weighting).summarise(counts, labels, n_classes),)
