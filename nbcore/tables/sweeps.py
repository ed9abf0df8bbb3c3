"""Look at every byte of a file, a block of lines at a time, without copying it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nbcore.threads import Result, on_spare_cores

LINE_FEED, RETURN, QUOTE = b'\n\r"'
_BLOCK_BYTES = 2**20
_FEWEST_BLOCKS_TO_SHARE = 8
_LINE_END = re.compile(b"\n")
_ENDS_A_LINE = re.compile(rb"\r(?!\r?\n)")


@dataclass(frozen=True)
class Text:
    """A file's bytes, and what one sweep over them found."""

    data: memoryview
    lines: int
    is_plain_ascii: bool  # every byte is from 1 to 127
    has_quotes: bool
    has_lone_return: bool  # a carriage return that is not right before a line feed

    @classmethod
    def of(cls, data: bytes | memoryview) -> "Text":
        found = np.array(over_lines(_survey, data := memoryview(data)), int).reshape(-1, 4)
        lines, odd, quoted, lone = found.sum(axis=0).tolist()
        return cls(data, lines, not odd, quoted > 0, lone > 0)

    def with_plain_line_ends(self) -> bytes:
        """Return a copy for the steps that rewrite a text. Arrow reads CR LF as it is."""
        data = bytes(self.data)
        if self.has_lone_return and _ENDS_A_LINE.search(data):
            return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return data.replace(b"\r", b"")


def over_lines(work: Callable[[np.ndarray], Result], data: memoryview) -> list[Result]:
    """Return the work's result for each block. Only a line longer than a block is ever cut."""
    values, blocks, start = np.frombuffer(data, np.uint8), [], 0
    while start < len(data):
        latest = start + 2 * _BLOCK_BYTES
        line_end = _LINE_END.search(data, start + _BLOCK_BYTES, latest)
        blocks.append(values[start : (start := line_end.end() if line_end else latest)])
    each = on_spare_cores if len(blocks) >= _FEWEST_BLOCKS_TO_SHARE else map
    return list(each(work, blocks))


def _survey(block: np.ndarray) -> tuple[int, bool, bool, bool]:
    is_odd, has_quotes = block.view(np.int8).min() <= 0, (block == QUOTE).any()
    ends, returns = block == LINE_FEED, block == RETURN
    has_lone_return = returns.any() and (returns[-1] or (returns[:-1] > ends[1:]).any())
    return int(np.count_nonzero(ends)), is_odd, has_quotes, has_lone_return
