"""Aggarwal et al. on hope speech. Their settings were not found, so every number here is our choice."""

from typing import Any, Literal

from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sharedtask.systems.parts import cleaning
from sharedtask.systems.parts.classifiers import PerLabel
from sharedtask.systems.parts.features import word_tfidf
from sharedtask.systems.parts.language import ExpandAbbreviations, Lemmatise
from sharedtask.systems.parts.sampling import oversampler
from sharedtask.systems.schedule import ENCODER_WARM_UP, Schedule
from sharedtask.systems.system import Setup

BERT = "google-bert/bert-base-uncased"


def classical(
    setup: Setup,
    *,
    classifier: Literal["logistic", "bayes", "svm"] = "logistic",
    sampler: Literal["smote", "adasyn", "none"] = "smote",
) -> Any:
    """TF-IDF of lemmas; the training items oversampled."""
    models = {
        "logistic": LogisticRegression(max_iter=1000),
        "bayes": MultinomialNB(),
        "svm": LinearSVC(random_state=setup.seed),
    }
    clean = cleaning.Clean([*shared_steps(setup), cleaning.keep_words, Lemmatise(setup.languages)])
    balanced = make_sampling_pipeline(oversampler(sampler, setup.seed), models[classifier])
    return make_pipeline(clean, word_tfidf(), PerLabel(balanced))


def bert(
    setup: Setup,
    *,
    model: str = BERT,
    epochs: int = 3,
    batch_size: int = 32,
    learning_rate: float = 2e-5,
    max_length: int = 128,
    bfloat16: bool = True,
) -> Any:
    """BERT, fine-tuned on the cleaned text."""
    from sharedtask.systems.neural.finetuning import FineTuned

    schedule = Schedule(epochs, batch_size, "adamw", learning_rate, warm_up=ENCODER_WARM_UP, bfloat16=bfloat16)
    encoder = FineTuned(model, schedule, max_length, seed=setup.seed)
    return make_pipeline(cleaning.Clean(shared_steps(setup)), encoder)


def shared_steps(setup: Setup) -> list[cleaning.Step]:
    """The cleaning that both of the paper's systems start with."""
    return [cleaning.drop_urls, cleaning.drop_mentions, cleaning.lower, ExpandAbbreviations(setup.languages)]
