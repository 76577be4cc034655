"""The baselines that two competitions' organisers gave out."""

from typing import Any, Literal

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from sharedtask.systems.parts import cleaning
from sharedtask.systems.parts.classifiers import BalancedIfSkewed, PerLabel
from sharedtask.systems.parts.features import FrequentNgrams, word_tfidf
from sharedtask.systems.parts.language import DropStopWords, Stem
from sharedtask.systems.system import Setup


def stemmed_thread(setup: Setup, *extra_steps: cleaning.Step) -> cleaning.Clean:
    """HASOC's cleaning. As in the organisers' code, stop words go before lower-casing, so capitalised ones stay."""
    strip = [cleaning.drop_urls, cleaning.drop_mentions, cleaning.drop_retweet_tags, cleaning.keep_words_and_tags]
    stop = DropStopWords(setup.languages)
    stem = Stem(setup.languages)
    return cleaning.Clean([*strip, *extra_steps, stop, cleaning.lower, stem], read="thread")


def hasoc(setup: Setup, *, min_df: int = 5) -> Any:
    """TF-IDF of the stemmed thread; logistic regression."""
    clean = stemmed_thread(setup, cleaning.drop_numbers)
    return make_pipeline(clean, word_tfidf(min_df=min_df), PerLabel(LogisticRegression()))


def urduthreat(setup: Setup, *, weights: Literal["auto", "balanced", "none"] = "auto") -> Any:
    """Counts of frequent words and word pairs; logistic regression."""
    class_weight = "balanced" if weights == "balanced" else None
    model = LogisticRegression(max_iter=10_000, tol=1e-8, class_weight=class_weight)
    if weights == "auto":
        model = BalancedIfSkewed(model)
    return make_pipeline(cleaning.Clean(), FrequentNgrams(), PerLabel(model))
