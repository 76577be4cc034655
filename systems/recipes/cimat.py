"""Team CIMAT-NLP at HOMO-MEX 2023. The paper's settings are lost, so every number here is our choice."""

from math import inf
from typing import Any, Literal

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from sharedtask.systems.parts import cleaning
from sharedtask.systems.parts.classifiers import BestOf, PerLabel
from sharedtask.systems.parts.features import dense, word_tfidf
from sharedtask.systems.parts.tokens import tagged_words
from sharedtask.systems.system import Setup

GAUSSIAN_PROCESS_ITEMS = 3000  # Its time grows with the cube of the items.


def approach_1(setup: Setup, *, ngrams: int = 2) -> Any:
    """Word TF-IDF; for each label the best of a forest, an SVM and a Gaussian process."""
    amplitude = ConstantKernel(constant_value=25, constant_value_bounds="fixed")
    linear_kernel = amplitude * DotProduct(sigma_0=0.2, sigma_0_bounds="fixed")
    process = GaussianProcessClassifier(linear_kernel, copy_X_train=False)
    candidates = [
        (RandomForestClassifier(class_weight="balanced", random_state=setup.seed), inf),
        (LinearSVC(class_weight="balanced", random_state=setup.seed), inf),
        (make_pipeline(FunctionTransformer(dense), process), GAUSSIAN_PROCESS_ITEMS),
    ]
    return make_pipeline(*bag_of_words(ngrams), PerLabel(BestOf(candidates, setup.seed)))


def approach_2(
    setup: Setup, *, classifier: Literal["svm", "ridge", "logistic"] = "svm", ngrams: int = 2, k: int = 1000
) -> Any:
    """The K best word TF-IDF features by chi-squared; one-vs-rest."""
    models = {"svm": LinearSVC, "ridge": RidgeClassifier, "logistic": LogisticRegression}
    weighted = models[classifier](class_weight="balanced", random_state=setup.seed)
    return make_pipeline(*bag_of_words(ngrams), SelectKBest(chi2, k=k), PerLabel(weighted))


def bag_of_words(ngrams: int) -> list[Any]:
    """The pipeline steps from posts to features, which both approaches share."""
    steps = [cleaning.collapse_emoji, cleaning.drop_urls, cleaning.mask_mentions, cleaning.keep_words_and_emoji]
    return [cleaning.Clean(steps), word_tfidf(tagged_words, ngram_range=(1, ngrams), min_df=2)]
