"""Look at every byte of a file, a block of lines at a time, without copying it."""

import re
from collections.abc import Callable

import numpy as np

from nbcore.threads import Result, on_spare_cores

LINE_FEED, RETURN, QUOTE = b'\n\r"'
_BLOCK_BYTES = 2**19
_FEWEST_BLOCKS_TO_SHARE = 32
_LINE_END = re.compile(b"\n")


def over_lines(work: Callable[[np.ndarray], Result], data: memoryview) -> list[Result]:
    """Return the work's result for each block. Only a line longer than a block is ever cut."""
    values, blocks, start = np.frombuffer(data, np.uint8), [], 0
    while start < len(data):
        latest = start + 2 * _BLOCK_BYTES
        line_end = _LINE_END.search(data, start + _BLOCK_BYTES, latest)
        blocks.append(values[start : (start := line_end.end() if line_end else latest)])
    each = on_spare_cores if len(blocks) >= _FEWEST_BLOCKS_TO_SHARE else map
    return list(each(work, blocks))


def count_lines(data: memoryview) -> int:
    return sum(over_lines(lambda block: int(np.count_nonzero(block == LINE_FEED)), data))


def is_plain_ascii(data: memoryview) -> bool:
    """Whether every byte is from 1 to 127."""
    return all(over_lines(lambda block: block.view(np.int8).min() > 0, data))


def has_lone_return(data: memoryview) -> bool:
    """Whether a carriage return stands anywhere but right before a line feed."""

    def in_block(block: np.ndarray) -> bool:
        is_return = block == RETURN
        return bool(
            is_return.any() and (is_return[-1] or (is_return[:-1] > (block[1:] == LINE_FEED)).any())
        )

    return any(over_lines(in_block, data))
