"""Whether the cells of a label column are lists, and which labels those name."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from sharedtask.core.errors import refuse
from sharedtask.core.wording import Worded, option
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.reading.cells import flag, is_number
from sharedtask.tasks.kinds.classification.lists import quoted_items, unbracketed

ENCLOSED = re.compile(r"[\[{(][^\[\]{}()]*[\]})]|\[.*\]")
"""A cell that is all in one pair of brackets, unlike "(a) or (b)"."""
BRACKETED_NUMBERS = re.compile(r"\[[\d\s,.-]+\]")


def could_be_list(cell: str) -> bool:
    """Whether a cell has any mark that lists are written with."""
    return bool(re.search(r"[,;|\[ ]", cell))


def vector_length(cells: Counter[str]) -> int:
    """The length of the vectors of flags that all the cells are, or 0."""
    lengths = set()
    for cell in cells:
        inside = unbracketed(cell)
        items = quoted_items(cell) or re.findall(r"[^\s,;|]+", inside)
        fewest = 2
        if inside == cell:
            fewest = 3  # A bare 1,0 may be a decimal.
        if len(items) < fewest or any(flag(item) is None for item in items):
            return 0
        lengths.add(len(items))
    if len(lengths) != 1:
        return 0
    return lengths.pop()


def are_lists(file: str, cells: Counter[str], options: InitOptions) -> bool:
    """Whether a cell lists labels: as the organiser has said, as the cells show, or else as the organiser answers."""
    if options.multilabel is not None:
        return options.multilabel
    verdict = _look_like_lists(cells)
    if verdict is not None:
        return verdict
    doubt = "a cell of its label column that has a comma or a space could be"
    advice = "Give " + option("multilabel", True) + " or " + Worded("multilabel=False", "--single-label")
    question = Question(file, doubt, ["a list of labels", "one label"], advice, code="ambiguous-lists")
    return options.pick(question) == 0


def listed_labels(file: str, cells: Counter[str]) -> Counter[str]:
    """How many items have each label, given that the cells are lists."""
    separator = _likeliest_separator(cells)
    if separator == " " and not _could_be_spaced_lists(cells):
        separator = ","  # Its spaces are inside names.
    if separator == ",":
        _refuse_names_with_commas(file, cells)
    counts: Counter[str] = Counter()
    for cell, times in cells.items():
        for label in dict.fromkeys(_pieces(cell, separator)):
            counts[label] += times
    return counts


def _likeliest_separator(cells: Counter[str]) -> str:
    """Of the marks that cut any cell, the one that is least likely to be part of a name."""
    for mark in "|;,":
        if any(len(_pieces(cell, mark)) > 1 for cell in cells):
            return mark
    return " "


def _pieces(cell: str, separator: str) -> list[str]:
    """A cell's items. A separator inside brackets, as in "Other (misc, rare)", is part of a name."""
    quoted = quoted_items(cell)
    if quoted is not None:
        return [item.strip() for item in quoted]
    if ENCLOSED.fullmatch(cell):
        cell = unbracketed(cell)
    pieces = re.findall(rf"(?:\([^()]*\)|\[[^\[\]]*\]|[^{separator}])+", cell)
    return [piece.strip() for piece in pieces if piece.strip()]


def _is_bracketed_list(cell: str) -> bool:
    if cell == "[]" or quoted_items(cell) is not None:
        return True
    return bool(BRACKETED_NUMBERS.fullmatch(cell))


def _could_be_spaced_lists(cells: Counter[str]) -> bool:
    return _every_word_is_a_cell(cells) or any(map(_is_bracketed_list, cells))


def _every_word_is_a_cell(cells: Counter[str]) -> bool:
    """Whether every word of every cell is also a cell of its own, as with lists that are separated by spaces."""
    words = " ".join(cells).split()
    return all(word in cells for word in words)


def _look_like_lists(cells: Counter[str]) -> bool | None:
    """None where both readings remain."""
    if all(map(_is_bracketed_list, cells)):
        return True
    separator = _likeliest_separator(cells)
    compound: dict[str, list[str]] = {}
    lone_pieces: set[str] = set()
    for cell in cells:
        pieces = _pieces(cell, separator)
        if len(pieces) > 1:
            compound[cell] = pieces
        else:
            lone_pieces.update(pieces)
    if not compound:
        return False
    if separator == " ":
        return None if _every_word_is_a_cell(cells) else False
    return _are_compound_cells_lists(compound, lone_pieces, separator)


def _are_compound_cells_lists(compound: dict[str, list[str]], lone_pieces: set[str], separator: str) -> bool | None:
    """Judge the cells of several pieces by whether those pieces also fill a cell alone. None if that does not show."""
    if all(map(is_number, compound)):
        return None  # Decimals, or pairs of numbered labels.
    positions: defaultdict[str, set[int]] = defaultdict(set)
    for pieces in compound.values():
        for position, piece in enumerate(pieces):
            positions[piece].add(position)

    also_alone = lone_pieces.intersection(positions)
    if len(also_alone) == len(positions):
        return True
    is_prose = separator == "," and not any(re.search(r",\S", cell) for cell in compound)
    if also_alone:
        return None if is_prose else True
    each_keeps_its_position = all(len(seen) == 1 for seen in positions.values())
    if is_prose and each_keeps_its_position:
        return False  # Names such as "bad, mild" and "bad, very".
    return None


def _refuse_names_with_commas(file: str, cells: Counter[str]) -> None:
    """Two pieces that never occur apart, such as "Salt, pepper", may be one name."""
    uses: Counter[str] = Counter()
    neighbours: Counter[tuple[str, str]] = Counter()
    for cell in cells:
        if quoted_items(cell) is None:
            pieces = _pieces(cell, ",")
            uses.update(pieces)
            neighbours.update(pairwise(pieces))
    for (first, second), times in neighbours.items():
        are_never_apart = uses[first] == uses[second] == times
        if not are_never_apart or is_number(first):
            continue
        name = f"{first}, {second}"
        if any(name in cell for cell in cells):
            how = Worded(", as a list", ", repeating the option for each")
            remedy = "Name every label with " + option("labels") + how
            raise refuse(f"{name!r} could be one label or two", remedy, file, code="ambiguous-label")
