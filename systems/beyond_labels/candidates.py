"""A linear system that scores a query's candidates by how alike the two texts are."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse
from sharedtask.systems.beyond_labels.features import texts_of, tfidf
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.split import Split


def reranker(kind: Kind, training: Split, items: Split) -> Array:
    """Logistic regression on the cosines of words and of characters, and on the candidate's length."""
    vectorisers = [each for _, each in tfidf().transformer_list]
    texts = [*texts_of(training), *(text for listed in _candidates(training) for text in listed.values())]
    for vectoriser in vectorisers:
        vectoriser.fit(texts)
    least = kind.task.scoring.relevant_from
    judged = zip(kind.values(np.asarray(training.labels)), _candidates(training), strict=True)
    is_relevant = [grades.get(candidate, 0) >= least for grades, listed in judged for candidate in listed]
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(_features(vectorisers, training), is_relevant)
    scores = iter(model.decision_function(_features(vectorisers, items)).tolist())
    return kind.from_values([{candidate: next(scores) for candidate in listed} for listed in _candidates(items)])


def _candidates(split: Split) -> list[dict[str, str]]:
    if not split.candidates or not any(any(listed.values()) for listed in split.candidates):
        cause = f"{split.name} has no candidates with texts"
        raise refuse(cause, "This system ranks a list that it is given, and searches no collection", code="no-texts")
    return split.candidates


def _features(vectorisers: list[Any], split: Split) -> Array:
    lists = _candidates(split)
    texts = [text for listed in lists for text in listed.values()]
    query_of = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    columns = [np.log1p(list(map(len, texts)))]
    for vectoriser in vectorisers:
        products = vectoriser.transform(texts_of(split))[query_of].multiply(vectoriser.transform(texts))
        columns.append(np.asarray(products.sum(axis=1)).ravel())
    return np.column_stack(columns)
