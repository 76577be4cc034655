"""BLEU and chrF, from 0 to 100. This is a whole plug-in: sacreBLEU does the counting and the arithmetic.

Its two methods here are those that its own significance tests are built on.
"""

from functools import partial
from typing import Any

import sacrebleu

from sharedtask.tasks.kinds.plugins.definition import Plugin, summed_metric


def _statistics(scorer: Any, references: list[str], answer: str) -> list[int]:
    """The n-gram counts of one answer, against all its references."""
    counts: list[int] = scorer._extract_corpus_statistics([answer], [[text] for text in references])[0]
    return counts


def _score(scorer: Any, sums: list[int]) -> float:
    """The corpus score, from the counts summed over the items."""
    return float(scorer._compute_score_from_stats(sums).score)


def _plugin(title: str, scorer: Any) -> Plugin:
    return summed_metric(
        partial(_statistics, scorer),
        partial(_score, scorer),
        title=title,
        bounds=(0, 100),
        kinds=["text"],
        version=f"sacrebleu-{sacrebleu.__version__}",
    )


bleu = _plugin("BLEU", sacrebleu.BLEU())
bleu_zh = _plugin("BLEU (Chinese)", sacrebleu.BLEU(tokenize="zh"))
bleu_char = _plugin("BLEU (characters)", sacrebleu.BLEU(tokenize="char"))
chrf = _plugin("chrF", sacrebleu.CHRF())
chrf_plus = _plugin("chrF++", sacrebleu.CHRF(word_order=2))
