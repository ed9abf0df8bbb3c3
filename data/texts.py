"""The two MercaFresh text sets, put together from the sentence patterns in phrases.toml."""

import re
import tomllib
from pathlib import Path

import pandas as pd
from numpy.random import RandomState

from data.tables import row_ids

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


def reviews(rng: RandomState, n: int = 2000) -> pd.DataFrame:
    """Most reviews hold a remark that goes against their verdict, or says nothing either way."""
    mixes = {
        "Positive": {"praise": 0.76, "complaint": 0.07, "remark": 0.17},
        "Negative": {"praise": 0.07, "complaint": 0.76, "remark": 0.17},
    }
    labels = rng.choice(list(mixes), n, p=[0.6, 0.4])
    written = [compose(rng, mixes[label]) for label in labels]
    return pd.DataFrame({"Review ID": row_ids("R", n), "Review": written, "Sentiment": labels})


def inbox(rng: RandomState, n: int = 2000) -> pd.DataFrame:
    """Spam borrows the tone of business mail, and real customers ask about prizes and passwords."""
    mixes = {
        "Wanted": {"request": 0.72, "pitch": 0.02, "filler": 0.26},
        "Spam": {"request": 0.12, "pitch": 0.58, "filler": 0.30},
    }
    labels = rng.choice(list(mixes), n, p=[0.72, 0.28])
    written = [compose(rng, mixes[label]) for label in labels]
    return pd.DataFrame({"Message ID": row_ids("M", n), "Message": written, "Kind": labels})


def compose(rng: RandomState, mix: dict[str, float]) -> str:
    """Two to four different sentences, each from a group of patterns drawn with the given odds."""
    groups = rng.choice(list(mix), rng.randint(2, 5), p=list(mix.values()))
    unused = {group: iter(rng.permutation(PHRASES["sentences"][group])) for group in mix}
    sentences = [fill(rng, str(next(unused[group]))) for group in groups]
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


def fill(rng: RandomState, pattern: str) -> str:
    """Replace each {this|that} with one of its options, and each {name} with one of those words."""

    def pick(slot: re.Match[str]) -> str:
        return str(rng.choice(PHRASES["words"].get(slot[1], slot[1]).split("|")))

    return re.sub(r"\{(.*?)\}", pick, pattern)
