"""Cells that stay in their file's bytes, so that a million ids can be compared without making a million strings."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from sharedtask.core.arrays import distinct_keys

WORD = 8
"""The bytes in a 64-bit word."""
PADDING = bytes(WORD)
"""Zeros after the last cell, so that a whole word can be read from any byte of any cell."""
MASKS = np.array([2 ** (8 * size) - 1 for size in range(WORD + 1)], dtype=np.uint64)
"""`word & MASKS[n]` keeps the first n bytes of a little-endian word, and makes the others zero."""
DECODED_FIRST = 8
DECODED_AT_ONCE = 10_000
SHORT_CELL = 24
LONGEST_HASHED = 64
"""Every cell is given as many words as the longest needs, so longer cells than this are handled as strings."""
DELETE = 127
"""The first byte above visible ASCII."""


def mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Scatter 64-bit values evenly (the SplitMix64 finaliser). Seeded results and gold hashes depend on it."""
    # Each shift folds the high bits into the low ones, and each product, which wraps around, carries them up again.
    # Every step can be undone, so different values stay different. Zero stays zero.
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


@dataclass(frozen=True, eq=False, repr=False)
class PackedCells(Sequence[str]):
    """Cell n is `data[starts[n] : ends[n]]`.

    `data` is UTF-8 that ends in PADDING. With `escaped`, a doubled quote mark in it stands for one.
    """

    data: bytes
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    escaped: bool = False

    @staticmethod
    def of(cells: Sequence[str]) -> "PackedCells":
        """The cells laid end to end, unless they are packed already."""
        if isinstance(cells, PackedCells):
            return cells
        text = "".join(cells)
        if text.isascii():  # A character is a byte, so no cell needs encoding to be measured.
            sizes = map(len, cells)
        else:
            sizes = map(len, [cell.encode(errors="surrogatepass") for cell in cells])
        lengths = np.fromiter(sizes, dtype=np.intp, count=len(cells))
        ends = np.cumsum(lengths)
        starts = ends - lengths
        data = text.encode(errors="surrogatepass") + PADDING
        return PackedCells(data, starts, ends)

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
        """Decode in batches. The first is small, because many callers stop at the first cell."""
        edges = [0, *range(DECODED_FIRST, len(self), DECODED_AT_ONCE), len(self)]
        return chain.from_iterable(self[first:last]._unescaped() for first, last in pairwise(edges))

    def _unescaped(self) -> list[str]:
        if self.escaped:
            return [cell.replace('""', '"') for cell in self._decoded()]
        return self._decoded()

    def _decoded(self) -> list[str]:
        """Many short cells are copied into lines of one text, which is decoded and cut in one step each."""
        sizes = self.lengths + 1
        if len(self) > DECODED_FIRST and sizes.mean() <= SHORT_CELL:
            line_ends = np.cumsum(sizes)
            places = np.repeat(self.starts - (line_ends - sizes), sizes) + np.arange(line_ends[-1])
            lines = np.frombuffer(self.data, dtype=np.uint8)[places]
            lines[line_ends - 1] = ord("\n")
            cells = lines[:-1].tobytes().decode("utf-8", "surrogatepass").split("\n")
            if len(cells) == len(self):  # No cell has a line break of its own.
                return cells
        bounds = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.data[start:end].decode("utf-8", "surrogatepass") for start, end in bounds]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or len(self) != len(other):
            return False
        return all(map(operator.eq, self, other))

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        """Each cell's length in bytes."""
        return self.ends - self.starts

    @cached_property
    def words(self) -> NDArray[np.uint64]:
        """Each cell's bytes, padded with zeros, as a row of 64-bit words."""
        longest = int(self.lengths.max(initial=1))
        offsets = range(0, longest, WORD)
        words = np.empty((len(self), len(offsets)), dtype="<u8")

        # A stride of one byte makes the words overlap: item n is bytes n to n + 7. Nothing is copied.
        word_at = np.ndarray(len(self.data) - WORD + 1, "<u8", self.data, strides=[1])
        last_position = len(word_at) - 1
        for column, offset in enumerate(offsets):
            # A cell that has ended may point past the data. Any word will do for it, since its mask is zero.
            positions = np.minimum(self.starts + offset, last_position)
            # A word runs on into the next cells. The bytes left in its own, clipped to 0 to 8, say how many to keep.
            masks = MASKS.take(self.lengths - offset, mode="clip")
            words[:, column] = word_at[positions] & masks
        return words

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A hash of each cell's bytes. Gold hashes are made from these, so they may never change."""
        hashes = np.zeros(len(self), dtype=np.uint64)
        # The last word goes in first. Words of padding then leave the hash at zero, since mix(0) is 0, and so a
        # cell's hash does not depend on how long the other cells are.
        for word in self.words.T[::-1]:
            hashes = mix(hashes ^ word)
        return hashes

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The rows, sorted by their hashes. Gold hashes depend on this order too."""
        return np.argsort(self.hashes)

    @cached_property
    def unusual(self) -> NDArray[np.intp]:
        """The rows whose cell is anything but a short run of visible ASCII with no quote or comment mark in it."""
        characters = self._shortened().words.view(np.uint8)  # A row of bytes for each cell.
        # The bytes up to "#" are the padding, the control characters, the space, "!" and the quote mark.
        usual = (characters > ord("#")) & (characters < DELETE) & (characters != ord("`"))
        empty = self.lengths == 0
        # A cell is usual if it has as many usual bytes as it has bytes, which a shortened one cannot.
        # One count over the whole column mostly settles that, and is quicker than a count for each cell.
        if np.count_nonzero(usual) == self.lengths.sum():
            return np.flatnonzero(empty)
        usual_bytes = usual.sum(axis=1, dtype=np.int16)
        return np.flatnonzero((usual_bytes != self.lengths) | empty)

    def _are_short(self) -> bool:
        return bool(self.lengths.max(initial=0) <= LONGEST_HASHED)

    def _shortened(self) -> "PackedCells":
        """The first LONGEST_HASHED bytes of each cell."""
        if self._are_short():
            return self
        return replace(self, ends=np.minimum(self.ends, self.starts + LONGEST_HASHED))

    def rows_with(self, cell: str) -> list[int]:
        """The rows that hold exactly this cell. Only those with its length and its hash are decoded."""
        wanted = PackedCells.of([cell])
        same_length = np.flatnonzero(self.lengths == wanted.lengths[0])
        same_hash = same_length[self[same_length].hashes == wanted.hashes[0]]
        return [row for row in same_hash.tolist() if self[row] == cell]

    def followed_by(self, cells: Sequence[str]) -> "PackedCells":
        """These cells and then the given ones."""
        if self.escaped:
            cells = [cell.replace('"', '""') for cell in cells]
        more = PackedCells.of(cells)
        shift = len(self.data)
        starts = np.concatenate([self.starts, more.starts + shift])
        ends = np.concatenate([self.ends, more.ends + shift])
        return PackedCells(self.data + more.data, starts, ends, self.escaped)

    def distinct(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct cells, and which of them each cell is. The quickest way that is exact is taken."""
        if (self.ends - self.starts == 1).all():
            return self._distinct_bytes()
        if self._are_short():
            examples, groups = distinct_keys(self._keys())
            if self._match_their_examples(examples, groups):
                return list(self[examples]), groups
        return self._distinct_strings()

    def _distinct_bytes(self) -> tuple[list[str], NDArray[np.intp]]:
        """For cells of one byte each, such as flags and digits, which need no sorting."""
        characters = np.frombuffer(self.data, dtype=np.uint8)[self.starts]
        occurs = np.bincount(characters) > 0  # By the value of the byte.
        cells = [chr(byte) for byte in np.flatnonzero(occurs).tolist()]
        group_of_byte = np.cumsum(occurs) - 1  # How many smaller bytes occur.
        return cells, group_of_byte.take(characters)

    def _keys(self) -> NDArray[np.uint64]:
        """A number for each cell that equal cells share. Cells that fit in one word need no hashing."""
        if self.words.shape[1] == 1:
            return self.words[:, 0]
        return self.hashes

    def _match_their_examples(self, examples: NDArray[np.intp], groups: NDArray[np.intp]) -> bool:
        """Whether cells with one key are truly equal. Hashes may collide, and a final zero byte looks like padding."""
        if not np.array_equal(self.words[examples][groups], self.words):
            return False
        return np.array_equal(self.lengths[examples][groups], self.lengths)

    def _distinct_strings(self) -> tuple[list[str], NDArray[np.intp]]:
        """For any cells, by decoding them all. A cell that is new takes the next number."""
        group_of: dict[str, int] = {}
        groups = [group_of.setdefault(cell, len(group_of)) for cell in self]
        return list(group_of), np.array(groups, dtype=np.intp)
