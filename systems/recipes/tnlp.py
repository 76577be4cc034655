"""Team TNLP at HASOC 2021: a frozen encoder's vectors, and one of four classifiers.

Seed 0 gives the paper's own seeds: 11 for the classifiers, and 42 for the 80/20 split.
"""

from typing import Any, Literal

from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from sharedtask.systems.parts.classifiers import MajorityVote, OnShare, PerLabel
from sharedtask.systems.parts.cleaning import Clean, lower
from sharedtask.systems.recipes.organisers import stemmed_thread
from sharedtask.systems.schedule import Schedule
from sharedtask.systems.system import Setup

Classifier = Literal["vote", "logistic", "svm", "network"]
INDICBERT = "ai4bharat/indic-bert"
XLMR = "FacebookAI/xlm-roberta-base"
BERT = "google-bert/bert-base-uncased"
CLASSIFIER_SEED = 11
SPLIT_SEED = 42
TRAINING_SHARE = 0.8
VARIANCE_KEPT = 0.99
NETWORK_SCHEDULE = Schedule(epochs=1000, optimiser="sgd", learning_rate=0.01, validation=0.2, patience=20)


def indicbert(setup: Setup, *, classifier: Classifier = "vote", model: str = INDICBERT, max_length: int = 512) -> Any:
    """IndicBERT's pooled output for the stemmed thread."""
    return make_pipeline(*embedded(setup, model, "pooled", max_length), classify(classifier, setup.seed))


def xlmr(setup: Setup, *, classifier: Classifier = "vote", model: str = XLMR, max_length: int = 512) -> Any:
    """XLM-R's pooled output for the stemmed thread, then PCA."""
    reduce = PCA(VARIANCE_KEPT, svd_solver="full")
    return make_pipeline(*embedded(setup, model, "pooled", max_length), reduce, classify(classifier, setup.seed))


def masked_lm(setup: Setup, *, classifier: Classifier = "vote", model: str = BERT, max_length: int = 512) -> Any:
    """The output of BERT's masked-LM head for the stemmed thread."""
    return make_pipeline(*embedded(setup, model, "masked-lm", max_length), classify(classifier, setup.seed))


def cleaned(setup: Setup) -> Clean:
    """HASOC's cleaning, but with lower-casing before the stop words go."""
    return stemmed_thread(setup, lower)


def embedded(setup: Setup, model: str, pooling: Literal["pooled", "masked-lm"], max_length: int) -> list[Any]:
    """The pipeline steps from posts to the encoder's vectors."""
    from sharedtask.systems.neural.embedding import Embed

    return [cleaned(setup), Embed(model, pooling, max_length, setup.cache)]


def classify(classifier: Classifier, seed: int) -> Any:
    """One of the paper's four classifiers of vectors."""
    if classifier == "network":
        from sharedtask.systems.neural.networks import DenseNetwork

        return DenseNetwork(NETWORK_SCHEDULE, seed)
    state = CLASSIFIER_SEED + seed
    logistic = LogisticRegression(max_iter=1000, random_state=state)
    voters = {
        "logistic": logistic,
        "sgd": SGDClassifier(random_state=state),
        "bayes": GaussianNB(),
        "forest": RandomForestClassifier(random_state=state),
        "tree": DecisionTreeClassifier(random_state=state),
    }
    models = {
        "vote": MajorityVote(list(voters.items())),
        "logistic": logistic,
        "svm": SVC(kernel="rbf", max_iter=100, random_state=state),
    }
    return OnShare(PerLabel(models[classifier]), TRAINING_SHARE, SPLIT_SEED + seed)
