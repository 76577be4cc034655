"""Synthetic splits, so that every task can be tried offline. Their texts are harmless words, tied to the labels."""

import random

import numpy as np

from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task

SAMPLE_SIZES = {"sample": 200, "sample-train": 400}
SAMPLE_NOTE = "sample data: it is synthetic, and the score says nothing about the real task"
TOPICS = ("garden", "river", "music", "bread", "train", "paint", "cloud", "chess", "forest", "lantern", "piano", "tea")
FILLERS = ("today", "small", "bright", "quiet", "often", "window", "yellow", "morning", "seven", "gentle", "paper")


def sample_ids(name: str) -> list[str]:
    return [f"synthetic{name.removeprefix('sample')}_{n}" for n in range(1, SAMPLE_SIZES[name] + 1)]


def sample_split(task: Task, name: str) -> Split:
    draw = random.Random(name).random  # Python keeps this stream the same across releases.
    ids, size = sample_ids(name), len(task.labels)
    present = np.zeros((len(ids), size), dtype=bool)
    texts = []
    for row in range(len(ids)):
        codes = [int(size * draw() ** 1.3) for _ in range(1 + (task.multilabel and draw() < 0.3))]
        present[row, codes] = True
        words = [FILLERS[int(len(FILLERS) * draw())] for _ in range(5)]
        for code in 2 * codes:
            words.insert(int(len(words) * draw()), _topic(code if draw() < 0.9 else int(size * draw())))
        texts.append(" ".join(words))
    return Split(
        name,
        ids,
        present if task.multilabel else present.argmax(axis=1).astype(np.int16),
        texts,
        groups=[f"{name}_{task.group}_{row // 5}" for row in range(len(ids))] if task.group else None,
        parts=[PARTS[row % 5 > 1] for row in range(len(ids))] if task.deciding_part else None,
        caveat=SAMPLE_NOTE,
    )


def _topic(code: int) -> str:
    return TOPICS[code] if code < len(TOPICS) else _topic(code // len(TOPICS) - 1) + TOPICS[code % len(TOPICS)]
