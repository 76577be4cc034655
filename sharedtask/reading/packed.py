"""Cells that stay in their file's bytes, so that a million ids can be compared without making a million strings."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from sharedtask.core.arrays import distinct_keys

WORD = 8
PADDING = bytes(WORD)
MASKS = np.array([2 ** (8 * size) - 1 for size in range(WORD + 1)], dtype=np.uint64)
DECODED_AT_ONCE = 10_000
LONGEST_HASHED = 64


def mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Scatter 64-bit values evenly (the SplitMix64 finaliser). Seeded results and gold hashes depend on it."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


@dataclass(frozen=True, eq=False, repr=False)
class PackedCells(Sequence[str]):
    """`data` is UTF-8 that ends in PADDING. With `escaped`, a doubled quote mark in it stands for one."""

    data: bytes
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    escaped: bool = False

    @staticmethod
    def of(cells: Sequence[str]) -> "PackedCells":
        if isinstance(cells, PackedCells):
            return cells
        text = "".join(cells)
        sized = cells if text.isascii() else [cell.encode(errors="surrogatepass") for cell in cells]
        lengths = np.fromiter(map(len, sized), dtype=np.intp, count=len(cells))
        return PackedCells(text.encode(errors="surrogatepass") + PADDING, (ends := np.cumsum(lengths)) - lengths, ends)

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, rows: int) -> str: ...
    @overload
    def __getitem__(self, rows: slice | NDArray[Any]) -> "PackedCells": ...
    def __getitem__(self, rows: int | slice | NDArray[Any]) -> "str | PackedCells":
        if isinstance(rows, slice | np.ndarray):
            return replace(self, starts=self.starts[rows], ends=self.ends[rows])
        text = self.data[self.starts[rows] : self.ends[rows]].decode(errors="surrogatepass")
        return text.replace('""', '"') if self.escaped else text

    def __iter__(self) -> Iterator[str]:
        edges = [0, *range(8, len(self), DECODED_AT_ONCE), len(self)]  # Many callers stop at the first cell.
        for first, last in pairwise(edges):
            bounds = (side[first:last].tolist() for side in (self.starts, self.ends))
            cells = [self.data[start:end].decode("utf-8", "surrogatepass") for start, end in zip(*bounds, strict=True)]
            yield from [cell.replace('""', '"') for cell in cells] if self.escaped else cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(operator.eq, self, other))

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        return self.ends - self.starts

    @cached_property
    def words(self) -> NDArray[np.uint64]:
        """Each cell's bytes, padded with zeros, as a row of 64-bit words."""
        at_every_byte = np.ndarray(len(self.data) - WORD + 1, "<u8", self.data, strides=[1])
        words = np.empty((len(self), -(-int(self.lengths.max(initial=1)) // WORD)), dtype="<u8")
        for n, offset in enumerate(range(0, WORD * words.shape[1], WORD)):
            inside = np.minimum(self.starts + offset, len(at_every_byte) - 1)
            words[:, n] = at_every_byte[inside] & MASKS.take(self.lengths - offset, mode="clip")
        return words

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        hashes = np.zeros(len(self), dtype=np.uint64)
        for word in self.words.T[::-1]:  # Last word first, so that padding leaves the hash at zero.
            hashes = mix(hashes ^ word)
        return hashes

    @cached_property
    def order(self) -> NDArray[np.intp]:
        return np.argsort(self.hashes)

    @cached_property
    def unusual(self) -> NDArray[np.intp]:
        """The rows whose cell is anything but a short run of visible ASCII with no quote or comment mark in it."""
        short = (
            self
            if self.lengths.max(initial=0) <= LONGEST_HASHED
            else replace(self, ends=np.minimum(self.ends, self.starts + LONGEST_HASHED))
        )
        characters = short.words.view(np.uint8)
        usual = (characters > ord("#")) & (characters < 127) & (characters != ord("`"))
        if np.count_nonzero(usual) == self.lengths.sum():
            return np.flatnonzero(self.lengths == 0)
        return np.flatnonzero((usual.sum(axis=1, dtype=np.int16) != self.lengths) | (self.lengths == 0))

    def rows_with(self, cell: str) -> list[int]:
        wanted = PackedCells.of([cell])
        rows = np.flatnonzero(self.lengths == wanted.lengths[0])
        return [row for row in rows[self[rows].hashes == wanted.hashes[0]].tolist() if self[row] == cell]

    def followed_by(self, cells: Sequence[str]) -> "PackedCells":
        more = PackedCells.of([cell.replace('"', '""') for cell in cells] if self.escaped else cells)
        starts, ends = np.r_[self.starts, more.starts + len(self.data)], np.r_[self.ends, more.ends + len(self.data)]
        return PackedCells(self.data + more.data, starts, ends, self.escaped)

    def distinct(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct cells, and which of them each cell is."""
        if (self.ends - self.starts == 1).all():  # Flags and digits.
            characters = np.frombuffer(self.data, dtype=np.uint8)[self.starts]
            seen = np.bincount(characters) > 0
            return list(map(chr, np.flatnonzero(seen).tolist())), (np.cumsum(seen) - 1).take(characters)
        if self.lengths.max(initial=0) <= LONGEST_HASHED:
            examples, kinds = distinct_keys(self.words[:, 0] if self.words.shape[1] == 1 else self.hashes)
            if all(np.array_equal(values[examples][kinds], values) for values in (self.words, self.lengths)):
                return list(self[examples]), kinds
        position: dict[str, int] = {}
        kinds = np.array([position.setdefault(cell, len(position)) for cell in self], dtype=np.intp)
        return list(position), kinds
