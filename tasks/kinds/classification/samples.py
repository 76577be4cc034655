"""Synthetic items whose harmless words are tied to their labels, so that a system can learn from them."""

import random
from collections.abc import Callable, Sequence

from sharedtask.tasks.kinds.kind import FILLERS, WORDS_IN_A_SAMPLE

TOPICS = ("garden", "river", "music", "bread", "train", "paint", "cloud", "chess", "forest", "lantern", "piano", "tea")
SECOND_LABEL = 0.3
ON_TOPIC = 0.9
"""The chances that an item has two labels, where it may, and that a topic word is its own label's."""
SKEW = 1.3


def labelled_texts(name: str, items: int, size: int, *, several: bool) -> tuple[list[list[int]], list[str]]:
    """Each item's labels, as positions among `size`, and its text."""
    draw = random.Random(name).random  # Python keeps this stream the same across releases.
    labels = []
    texts = []
    for _ in range(items):
        number = 1
        if several and draw() < SECOND_LABEL:
            number = 2
        codes = [int(size * draw() ** SKEW) for _ in range(number)]
        labels.append(codes)
        texts.append(_text(codes, size, draw))
    return labels, texts


def _text(codes: list[int], size: int, draw: Callable[[], float]) -> str:
    words = [any_of(FILLERS, draw) for _ in range(WORDS_IN_A_SAMPLE)]
    for code in [*codes, *codes]:
        place = int(len(words) * draw())
        if draw() >= ON_TOPIC:
            code = int(size * draw())
        words.insert(place, topic(code))
    return " ".join(words)


def any_of(words: Sequence[str], draw: Callable[[], float]) -> str:
    """One of the words. `random.choice` is not promised to pick the same one in every release of Python."""
    return words[int(len(words) * draw())]


def topic(code: int) -> str:
    """A word for each label. Past the last topic they are compounds."""
    if code < len(TOPICS):
        return TOPICS[code]
    head, last = divmod(code, len(TOPICS))
    return topic(head - 1) + TOPICS[last]
