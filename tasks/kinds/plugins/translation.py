"""BLEU and chrF, from 0 to 100. This is a whole plug-in, on the methods that sacreBLEU's own tests are built on."""

from functools import partial
from typing import Any

import numpy as np
import sacrebleu

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.plugins.definition import Plugin, summed_metric


def _statistics(scorer: Any, references: list[str], answer: str) -> list[int]:
    """The n-gram counts of one answer, against all its references."""
    counts: list[int] = scorer._extract_corpus_statistics([answer], [[text] for text in references])[0]
    return counts


def _score(scorer: Any, sums: list[int]) -> float:
    """The corpus score, from the counts summed over the items."""
    return float(scorer._compute_score_from_stats(sums).score)


def _bleu_of_many(scorer: Any, sums: Array) -> Array:
    """A board asks for millions. sacreBLEU gives a lone score, and any that needs smoothing; the rest are its means."""
    sums = sums.reshape(len(sums), -1)
    length, gold_length, *counts = np.maximum(sums, 1)
    log_precisions = np.log(np.divide(counts[:4], counts[4:]))
    scores: Array = 100 * np.exp(log_precisions.mean(axis=0) + np.minimum(0, 1 - gold_length / length))
    for place in np.flatnonzero((sums.min(axis=0) < 1) | (len(scores) == 1)):
        scores[place] = _score(scorer, sums[:, place].round().astype(int).tolist())
    return scores


def _plugin(title: str, scorer: Any) -> Plugin:
    is_bleu = isinstance(scorer, sacrebleu.BLEU)
    return summed_metric(
        partial(_statistics, scorer),
        partial(_bleu_of_many, scorer) if is_bleu else partial(_score, scorer),
        title=title,
        bounds=(0, 100),
        kinds=["text"],
        version=f"sacrebleu-{sacrebleu.__version__}",
        vectorised=is_bleu,
    )


bleu = _plugin("BLEU", sacrebleu.BLEU())
bleu_zh = _plugin("BLEU (Chinese)", sacrebleu.BLEU(tokenize="zh"))
bleu_char = _plugin("BLEU (characters)", sacrebleu.BLEU(tokenize="char"))
chrf = _plugin("chrF", sacrebleu.CHRF())
chrf_plus = _plugin("chrF++", sacrebleu.CHRF(word_order=2))
