"""Linear systems that give a whole text its answer: a number, probabilities, or another text."""

import numpy as np
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import NearestNeighbors

from sharedtask.core.arrays import Array
from sharedtask.systems.beyond_labels.features import texts_of, tfidf
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.split import Split

ITERATIONS = 300


def ridge(kind: Kind, training: Split, items: Split) -> Array:
    """Ridge regression."""
    features = tfidf()
    model = Ridge().fit(features.fit_transform(texts_of(training)), training.labels)
    return np.asarray(model.predict(features.transform(texts_of(items))))


def soft_logistic(kind: Kind, training: Split, items: Split) -> Array:
    """Logistic regression, which sees an item once for each of its labels, weighted by that one's probability."""
    if not kind.task.scoring.sum_to_one:
        return np.clip(ridge(kind, training, items), 0, 1)
    gold = np.asarray(training.labels)
    features = tfidf()
    seen = vstack([features.fit_transform(texts_of(training))], format="csr")
    rows, labels = np.nonzero(gold)
    model = LogisticRegression(max_iter=ITERATIONS).fit(seen[rows], labels, sample_weight=gold[rows, labels])
    answers = np.zeros((len(items), gold.shape[1]))
    answers[:, model.classes_] = model.predict_proba(features.transform(texts_of(items)))
    return answers


def nearest_answer(kind: Kind, training: Split, items: Split) -> Array:
    """The first reference of the training item whose text is the most alike."""
    features = tfidf()
    model = NearestNeighbors(n_neighbors=1, metric="cosine").fit(features.fit_transform(texts_of(training)))
    nearest = model.kneighbors(features.transform(texts_of(items)), return_distance=False)[:, 0]
    known = np.asarray(training.labels)[nearest]
    _, firsts = kind.for_plugins(known, known)
    return kind.from_values(firsts)
