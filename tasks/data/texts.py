"""Comparing the texts of two files."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

SAMPLED = 2_000
CHARACTERS_COMPARED = 2_000
TOLERATED_ROWS = 5
TOLERATED_ONE_IN = 10
"""Cleaning may leave a few texts unrecognisable: so many rows, or one in so many if that is more."""
BEYOND_SHARED_PUNCTUATION = re.compile(r"[^\x00-\x7f\xa0‘’“”•–—…™«»°©®]")


def comparable(text: str) -> str:
    """A text without what copying changes: case, spacing, quote marks and Unicode form."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    words = folded.replace('"', "").split()
    return " ".join(words)


def depends_on_code_page(texts: Iterable[str]) -> bool:
    """Whether texts from a Windows code page would read otherwise in another. They all share some punctuation."""
    return any(map(BEYOND_SHARED_PUNCTUATION.search, texts))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", comparable(text[:CHARACTERS_COMPARED]))


def _sampling_step(texts: Sequence[str]) -> int:
    return len(texts) // SAMPLED + 1


def same_texts(texts: Sequence[str], gold: Sequence[str]) -> bool:
    """Whether a column is the gold's texts, perhaps cleaned, and not a few words that happen to occur in them."""
    shared = total = 0
    for row in range(0, len(texts), _sampling_step(texts)):
        ours = set(_words(texts[row]))
        theirs = set(_words(gold[row]))
        shared += len(ours & theirs)
        total += len(ours | theirs)
    return 2 * shared > total


def displaced_rows(texts: Sequence[str], gold: Sequence[str]) -> list[int]:
    """The rows whose text belongs to another row, as after a shift or a shuffle. Edited texts are not among them."""
    differing = {}
    unmatched_gold = set()
    for row, (text, gold_text) in enumerate(zip(texts, gold, strict=False)):
        if text == gold_text:
            continue
        ours = comparable(text)
        theirs = comparable(gold_text)
        if ours != theirs:
            differing[row] = ours
            unmatched_gold.add(theirs)
    return [row for row, text in differing.items() if text and text in unmatched_gold]


def unrelated_rows(texts: Sequence[str], gold: Sequence[str]) -> list[int]:
    """Rows whose words are mostly not the gold row's, if there are many: this catches cleaned texts out of order."""
    if len(set(texts[:SAMPLED])) == 1:  # A placeholder.
        return []
    rows = range(0, min(len(texts), len(gold)), _sampling_step(texts))
    unrelated = [row for row in rows if _is_unrelated(texts[row], gold[row])]
    if len(unrelated) > max(TOLERATED_ROWS, len(rows) / TOLERATED_ONE_IN):
        return unrelated
    return []


def _is_unrelated(text: str, gold_text: str) -> bool:
    if text == gold_text:
        return False
    theirs = comparable(gold_text)
    if not theirs:
        return False
    words = _words(text)
    found = [word for word in words if word in theirs]
    return 2 * len(found) < len(words)
