"""A sentence's tokens, and whether a run's are the gold's: the same, edited here and there, or out of step."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, compress
from operator import ne

from sharedtask.core.errors import Problem, SharedTaskError, count
from sharedtask.core.wording import Note
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.pieces import gathered, ranges_in
from sharedtask.tasks.split import Split

BLANK = "_"
"""Stands for a token that is not known."""
SPACES = re.compile(r"[ \t\r\n]+")
IN_STEP = "Give each token of the test file one row, in its order"
LOST_STEP = 3
"""After this many differing tokens in a row, a run that is too long or too short has lost step."""


def as_text(tokens: Sequence[str]) -> str:
    """The tokens with one space between them. A space inside one becomes a no-break space."""
    text = " ".join(tokens)
    if text.count(" ") == len(tokens) - 1 and all(tokens) and text.isprintable():
        return text
    return " ".join(SPACES.sub("\N{NO-BREAK SPACE}", token) or BLANK for token in tokens)


def tokens_of(text: str) -> list[str]:
    """The inverse of `as_text`."""
    return text.split(" ") if text else []


def in_the_golds_sentences(table: Table, items: Split) -> Table:
    """A run with a row for each token, cut where the gold's sentences end. Its own breaks count only without tokens."""
    pieces = table.pieces
    assert pieces is not None and items.texts is not None
    sentences = [tokens_of(text) for text in items.texts]
    starts = [0, *accumulate(map(len, sentences))][:-1]
    theirs = list(chain.from_iterable(sentences))
    ours = list(pieces.columns[0])
    can_be_compared = _vary(ours) and _vary(theirs)
    if not can_be_compared:
        _check_breaks(table, starts, len(theirs), items.name)
        return gathered(pieces, starts, {})
    differing = list(compress(range(len(ours)), map(ne, ours, theirs)))
    differing = [row for row in differing if as_text([ours[row]]).casefold() != theirs[row].casefold()]
    if len(ours) != len(theirs):
        cause = f"has {count(len(ours), 'token')}, and the {items.name} split has {len(theirs):,}"
        raise _out_of_step(pieces, cause, _where_step_is_lost(differing, min(len(ours), len(theirs))), theirs)
    if displaced := _displaced(ours, theirs, differing):
        raise _out_of_step(pieces, "its tokens are shifted or shuffled", displaced[0], theirs)
    if 2 * len(differing) > len(theirs):
        raise _out_of_step(pieces, f"most of its tokens are not those of the {items.name} split", differing[0], theirs)
    if differing:
        text = f"took {count(len(differing), 'token')} for edited ones, since the others are in step"
        pieces = replace(pieces, notes=(*pieces.notes, Note(text, code="edited-tokens")))
    return gathered(pieces, starts, {"text": items.texts})


def _vary(tokens: list[str]) -> bool:
    """Tokens that are all alike only stand in for the real ones."""
    return any(token != tokens[0] for token in tokens)


def _check_breaks(table: Table, starts: list[int], tokens: int, split_name: str) -> None:
    assert table.pieces is not None
    own = [rows.start for rows in ranges_in(table)]
    if len(table.pieces) == tokens and own in (starts, [0]):
        return
    pairs = zip([*own, len(table.pieces)], [*starts, tokens], strict=False)
    sentence = next((number for number, (one, other) in enumerate(pairs) if one != other), len(own))
    line = int(table.lines[max(sentence - 1, 0)])
    cause = f"has {count(len(table.pieces), 'tag')} in {count(len(own), 'sentence')}, and the {split_name} split has "
    cause += f"{tokens:,} in {len(starts):,}; the sentence at this line is the first of another length"
    raise SharedTaskError(Problem(cause, IN_STEP, table.name, [line], code="shifted-tokens"))


def _where_step_is_lost(differing: list[int], shorter: int) -> int:
    """The first of several differing tokens in a row, or else the end of the shorter file."""
    rows = set(differing)
    for row in differing:
        if all(later in rows or later >= shorter for later in range(row, row + LOST_STEP)):
            return row
    return shorter


def _displaced(ours: list[str], theirs: list[str], differing: list[int]) -> list[int]:
    """The rows at which two wrong tokens in a row are two that the gold has elsewhere, and the run does not."""
    rows = set(differing)
    pairs = [row for row in differing if row + 1 in rows]
    unmatched = {(theirs[row].casefold(), theirs[row + 1].casefold()) for row in pairs}
    return [row for row in pairs if (ours[row].casefold(), ours[row + 1].casefold()) in unmatched]


def _out_of_step(pieces: Table, cause: str, row: int, theirs: list[str]) -> SharedTaskError:
    line = int(pieces.lines[min(row, len(pieces) - 1)])
    examples = []
    if row >= len(pieces):
        cause += "; it ends too soon, so it may be truncated"
    elif row >= len(theirs):
        cause += "; the split ends before this line"
    else:
        cause += "; from this line it is out of step, with one token where the split has another"
        examples = [pieces.columns[0][row], theirs[row]]
    return SharedTaskError(Problem(cause, IN_STEP, pieces.name, [line], examples, code="shifted-tokens"))
