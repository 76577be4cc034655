"""Joining two lists of ids quickly and exactly."""

import numpy as np
from numpy.typing import NDArray


def mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Scatter 64-bit values evenly (the SplitMix64 finaliser). Seeded results and gold hashes depend on it."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


class IdIndex:
    """Ids in an order that depends on the ids alone, whatever the order of the file's rows.

    Sorting their hashes in NumPy is several times faster than a dict of a million strings. Equality is always
    decided on the ids' bytes.
    """

    def __init__(self, ids: list[str]) -> None:
        try:
            packed = np.array(ids, dtype="S")
        except UnicodeEncodeError:
            packed = np.array([value.encode(errors="surrogatepass") for value in ids], dtype="S")
        width = -(-packed.itemsize // 8)
        words = packed.astype(f"S{width * 8}").view("<u8").reshape(len(ids), width)
        hashes = np.zeros(len(ids), dtype=np.uint64)
        for word in words.T[::-1]:  # Last word first, so that padding leaves the hash at zero.
            hashes = mix(hashes ^ word)
        self.order = np.argsort(hashes)
        self.hashes = hashes[self.order]
        self._words = words[self.order]

    @property
    def may_repeat(self) -> bool:
        return bool((self.hashes[1:] == self.hashes[:-1]).any())

    def rows_in(self, other: "IdIndex") -> NDArray[np.intp] | None:
        """For each of these ids, its row in `other`; None unless the two hold the very same ids."""
        if not np.array_equal(self._words, other._words):
            return None
        rows = np.empty_like(self.order)
        rows[self.order] = other.order
        return rows
