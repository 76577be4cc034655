"""A linear system that tags each token by its spelling and its neighbours. It serves spans of characters too."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import regex
from sklearn.feature_extraction import FeatureHasher
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sharedtask.core.arrays import Array, objects
from sharedtask.systems.posts import posts_of
from sharedtask.tasks.kinds.entities.counts import Entities
from sharedtask.tasks.kinds.entities.offsets import joined
from sharedtask.tasks.kinds.entities.tags import BEGIN, INSIDE, OUTSIDE, Tagged, decoded
from sharedtask.tasks.kinds.entities.tokens import tokens_of
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.split import Split

TOKEN = regex.compile(r"\p{Han}|\w+|\S")
WINDOW = (-2, -1, 1, 2)
AFFIXES = (2, 3, 4)
HASHED_FEATURES = 2**19
PREFIXES = 3
"""A tag is its type times this, plus OUTSIDE, BEGIN or INSIDE."""
Words = list[str]


def _shape(word: str) -> str:
    shape = "".join(
        "X" if mark.isupper() else "x" if mark.isalpha() else "0" if mark.isdigit() else mark for mark in word
    )
    return str(regex.sub(r"(.)\1+", r"\1", shape))


def _features(sentences: Sequence[Words]) -> list[dict[str, str]]:
    rows = []
    for words in sentences:
        folded = [word.casefold() for word in words]
        shapes = list(map(_shape, words))
        for place, word in enumerate(folded):
            row = {"word": word, "shape": shapes[place]}
            for size in AFFIXES:
                row |= {f"start {size}": word[:size], f"end {size}": word[-size:]}
            for step in WINDOW:
                if 0 <= place + step < len(words):
                    row |= {f"word {step}": folded[place + step], f"shape {step}": shapes[place + step]}
            rows.append(row)
    return rows


def _tagged(known: Sequence[Words], entities: Sequence[Entities], wanted: Sequence[Words]) -> list[Tagged]:
    tags = []
    for words, own in zip(known, entities, strict=True):
        row = [OUTSIDE] * len(words)
        for start, end, code in own:
            row[start:end] = [code * PREFIXES + BEGIN] + [code * PREFIXES + INSIDE] * (end - start - 1)
        tags += row
    model: Any = make_pipeline(FeatureHasher(HASHED_FEATURES), LinearSVC(C=0.5, random_state=0))
    types, prefixes = np.divmod(model.fit(_features(known), tags).predict(_features(wanted)), PREFIXES)
    return decoded(prefixes, types, [0, *accumulate(map(len, wanted))][:-1], strict=False)


def tagger(kind: Kind, training: Split, items: Split) -> Array:
    """For a tagging task."""
    known, wanted = ([tokens_of(post.text) for post in posts_of(split)] for split in (training, items))
    return objects(_tagged(known, [entities for _, entities in np.asarray(training.labels)], wanted))


def span_tagger(kind: Kind, training: Split, items: Split) -> Array:
    """A token is in a span if they overlap."""
    known, wanted = ([list(TOKEN.finditer(post.text)) for post in posts_of(split)] for split in (training, items))
    entities = [_in_tokens(tokens, spans) for tokens, spans in zip(known, np.asarray(training.labels), strict=True)]
    answers = []
    for tokens, (_, found) in zip(wanted, _tagged(_words(known), entities, _words(wanted)), strict=True):
        spans = tuple((tokens[start].start(), tokens[end - 1].end(), code) for start, end, code in found)
        answers.append(spans if kind.task.labels else joined(spans))
    return objects(answers)


def _words(sentences: Sequence[Sequence[Any]]) -> list[Words]:
    return [[token[0] for token in tokens] for tokens in sentences]


def _in_tokens(tokens: Sequence[Any], spans: Entities) -> Entities:
    entities = []
    for start, end, code in spans:
        if inside := [place for place, token in enumerate(tokens) if token.start() < end and start < token.end()]:
            entities.append((inside[0], inside[-1] + 1, code))
    return tuple(entities)
