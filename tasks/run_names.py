"""The pattern by which runs are to be named, such as `{team}_{task}_run{run}`."""

import re
from collections.abc import Iterator

from sharedtask.core.errors import Problem

FIELDS = ("{team}", "{task}", "{run}", "*")
SUFFIX = re.compile(r"(\.(csv|tsv|txt|jsonl?|conll|xlsx|zip|gz|\*))+$", re.IGNORECASE)


def pieces_of(pattern: str) -> list[str]:
    """Its fields and the text between them. A suffix is left out, since a run may be of any type."""
    pieces = re.split(r"(\{[^{}]*\}|\*)", SUFFIX.sub("", pattern))
    return [piece for piece in pieces if piece]


def pattern_problems(pattern: str) -> Iterator[Problem]:
    """What is wrong with `ranking.run_names`, if it is set."""
    if not pattern:
        return
    pieces = pieces_of(pattern)
    remedy = 'Write it like "{team}_{task}_run{run}"'
    for piece in pieces:
        if piece not in FIELDS and re.search("[{}]", piece):
            yield Problem(f"ranking.run_names cannot hold {piece}", remedy, code="bad-run-names")
    if pieces.count("{team}") != 1 or pieces.count("{run}") > 1 or pieces.count("*") > 1:
        cause = "ranking.run_names must hold {team} once, and {run} and * at most once"
        yield Problem(cause, remedy, code="bad-run-names")
