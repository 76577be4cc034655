import numpy as np
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from sharedtask.systems.parts import cleaning, tokens
from sharedtask.systems.parts.classifiers import BalancedIfSkewed, BestOf, MajorityVote
from sharedtask.systems.parts.decisions import Decision
from sharedtask.systems.parts.features import UNSEEN_PAIRS, UNSEEN_WORDS, FrequentNgrams, word_counts, word_tfidf
from sharedtask.systems.parts.folds import folds
from sharedtask.systems.parts.language import DropStopWords, ExpandAbbreviations, Lemmatise, Stem
from sharedtask.systems.parts.sampling import oversample
from sharedtask.systems.posts import Post, posts_of
from sharedtask.systems.recipes import cimat, tnlp
from sharedtask.systems.system import Setup
from sharedtask.tasks.split import Split

SCRIPTS = ["हिन्दी किताब", "اُردُو کِتاب", "ශ්\u200dරී ලංකාව", "தமிழ் புத்தகம்", "മലയാളം അവന്\u200d"]


@pytest.mark.parametrize("text", SCRIPTS)
def test_words_stay_whole(text):
    for cut in (tokens.words, tokens.tagged_words, tokens.words_and_symbols, tokens.treebank_words):
        assert cut(text) == text.split()
    for vectoriser in (word_counts(), word_tfidf()):
        assert set(vectoriser.fit([f"{text}!"]).vocabulary_) == set(text.split())
    assert cleaning.lightly().transform([text])[0].text == text


def test_tnlp_flattens_strips_and_stems():
    post = Post("RT @someone: The #gardens are blooming 🌷 https://example.org/a", ("किताबें और\nrivers",))
    assert tnlp.cleaned(Setup(("hi", "en"))).transform([post]) == ["किताब river #garden bloom"]


def test_cimat_collapses_emoji_and_masks_mentions():
    clean = cimat.bag_of_words(1)[0]
    assert clean.transform(["¡Hola @amiga! 🌷🌷 🌷☕ lluvia www.example.org"]) == [
        "Hola @user emoji_tulip emoji_hot_beverage lluvia"
    ]


def test_only_the_same_emoji_is_collapsed():
    assert cleaning.collapse_emoji("👍👍🏽👍🏽 aa!!") == "👍👍🏽 aa!!"


def test_abbreviations_and_lemmas():
    expanded = ExpandAbbreviations(("en",))("u can’t see ur mice, they're dancing")
    assert expanded == "you can not see your mice, they are dancing"
    assert Lemmatise(("en",))("mice were dancing") == "mouse be dance"


@pytest.mark.parametrize("languages", [(), ("xx",)])
@pytest.mark.parametrize("step", [DropStopWords, Stem, Lemmatise, ExpandAbbreviations])
def test_an_unknown_language_changes_nothing(step, languages):
    assert step(languages)("u and the mice") == "u and the mice"


def test_an_unseen_ngram_adds_the_square_of_its_count():
    ngrams = FrequentNgrams().fit(["a b"] * 3 + ["c"])
    [features] = ngrams.vectoriser_.inverse_transform(ngrams.transform(["a b c c c"]))
    assert features == {"a": 1, "b": 1, UNSEEN_WORDS: 9, UNSEEN_PAIRS: 1 + 1 + 4}


def test_posts_know_their_ancestors():
    split = Split("s", list("1234"), texts=["c d", "b", "a", "z"], contexts=["a b", "a", "", "not here"])
    assert [post.ancestors for post in posts_of(split)] == [("a", "b"), ("a",), (), ("not here",)]


def test_folds_keep_a_thread_together():
    posts = [Post("text", group=f"thread {n % 7}") for n in range(70)]
    divisions = folds(posts, np.arange(70) % 2, 3, seed=0)
    assert sorted(np.concatenate([held for _, held in divisions])) == list(range(70))
    assert not any(set(seen % 7) & set(held % 7) for seen, held in divisions)


def test_folds_share_out_a_rare_label():
    labels = np.column_stack([np.ones(100, dtype=bool), np.arange(100) < 5])
    assert [labels[held, 1].sum() for _, held in folds(range(100), labels, 5, seed=0)] == [1] * 5


@pytest.mark.parametrize("method", ["smote", "adasyn"])
def test_oversampling_balances_all_but_a_class_of_one(method):
    features, labels = sparse.csr_matrix(np.random.default_rng(0).random((44, 3))), np.repeat([0, 1, 2], [40, 3, 1])
    with pytest.warns(UserWarning, match="could add nothing to a class of 1"):
        grown, more = oversample(features, labels, method, 0)
    assert np.bincount(more) == pytest.approx([40, 40, 1], abs=2)
    assert (grown[:44] != features).nnz == 0


def test_thresholds_move_to_find_a_rare_class():
    gold = np.repeat([2, 5], [90, 10])
    positive = np.where(gold == 5, 0.3, 0.02)
    probabilities, untuned = np.column_stack([1 - positive, positive]), Decision.untuned(gold)
    tuned = untuned.tuned(probabilities, gold, lambda true, found: f1_score(true, found, pos_label=5))
    assert set(untuned(probabilities)) == {2}
    assert tuned(probabilities).tolist() == gold.tolist()


def test_the_best_able_candidate_is_chosen():
    labels = np.arange(60) % 2
    features, poor, good = labels[:, None] * 5.0, DummyClassifier(), LogisticRegression()
    assert isinstance(BestOf([(poor, 99), (good, 99)]).fit(features, labels).model_, LogisticRegression)
    assert isinstance(BestOf([(poor, 99), (good, 59)]).fit(features, labels).model_, DummyClassifier)


@pytest.mark.parametrize(("rare", "weights"), [(4, "balanced"), (5, None)])
def test_class_weights_are_for_skewed_data(rare, weights):
    labels = np.repeat([0, 1], [10, rare])
    assert BalancedIfSkewed(LogisticRegression()).fit(labels[:, None], labels).model_.class_weight == weights


def test_a_votes_score_is_its_share():
    voters = [(f"v{n}", DummyClassifier(strategy="constant", constant=vote)) for n, vote in enumerate([0, 1, 1, 1])]
    vote = MajorityVote(voters).fit([[0], [1]], [3, 7])
    assert (vote.predict([[0]]).tolist(), vote.predict_proba([[0]]).tolist()) == ([7], [[0.25, 0.75]])
