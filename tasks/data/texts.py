"""Comparing the texts of two files."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

SAMPLED = 2_000
BEYOND_SHARED_PUNCTUATION = re.compile(r"[^\x00-\x7f\xa0‘’“”•–—…™«»°©®]")


def comparable(text: str) -> str:
    """A text without what copying changes: case, spacing, quote marks and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace('"', "").split())


def depends_on_code_page(texts: Iterable[str]) -> bool:
    """Whether texts from a Windows code page would read otherwise in another. They all share some punctuation."""
    return any(map(BEYOND_SHARED_PUNCTUATION.search, texts))


def same_texts(texts: Sequence[str], gold: Sequence[str]) -> bool:
    """Whether a column is the gold's texts, perhaps cleaned, and not a few words that happen to occur in them."""
    rows = range(0, len(texts), len(texts) // SAMPLED + 1)
    shared = total = 0
    for row in rows:
        ours, theirs = (set(re.findall(r"\w+", comparable(side[row][:2000]))) for side in (texts, gold))
        shared += len(ours & theirs)
        total += len(ours | theirs)
    return 2 * shared > total


def displaced_rows(texts: Sequence[str], gold: Sequence[str]) -> list[int]:
    """The rows whose text belongs to another row, as after a shift or a shuffle. Edited texts are not among them."""
    pairs = {n: (comparable(a), comparable(b)) for n, (a, b) in enumerate(zip(texts, gold, strict=False)) if a != b}
    differing = {row: pair for row, pair in pairs.items() if pair[0] != pair[1]}
    elsewhere = {theirs for _, theirs in differing.values()}
    return [row for row, (ours, _) in differing.items() if ours and ours in elsewhere]


def unrelated_rows(texts: Sequence[str], gold: Sequence[str]) -> list[int]:
    """Rows whose words are mostly not the gold row's, if there are many: this catches cleaned texts out of order."""
    if len(set(texts[:SAMPLED])) == 1:  # A placeholder.
        return []
    rows = range(0, min(len(texts), len(gold)), len(texts) // SAMPLED + 1)
    words = {row: re.findall(r"\w+", comparable(texts[row][:2000])) for row in rows if texts[row] != gold[row]}
    strangers = [
        row
        for row, ours in words.items()
        if (theirs := comparable(gold[row])) and 2 * sum(word in theirs for word in ours) < len(ours)
    ]
    return strangers if len(strangers) > max(5, len(rows) / 10) else []
