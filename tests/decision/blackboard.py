"""Work out a written factor, as a reader with a calculator would."""

import re
import unicodedata


def as_written(text):
    """Evaluate a fraction such as "14/20" or "((5+1)/(8+6))³"."""
    base, power = re.fullmatch(r"(.*?)([⁰¹²³⁴-⁹]*)", text).groups()
    above, below = (sum(map(float, re.findall(r"[\d.]+", side))) for side in base.split("/"))
    return (above / below) ** int(unicodedata.normalize("NFKC", power) or 1)
