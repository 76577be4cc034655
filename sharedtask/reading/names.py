"""What people call their columns."""

import re
from collections.abc import Iterable
from functools import lru_cache

PREDICTION_WORDS = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "guess", "yhat", "hat"}
GOLD_WORDS = {"gold", "true", "truth", "actual", "reference", "expected"}
TEXTS = (
    *("text", "texts", "tweet", "tweets", "sentence", "utterance"),
    *("content", "post", "body", "message", "review", "comment"),
)
USUAL = {
    "id": {"id", "ids", "uid", "guid", "uuid", "identifier", "tweetid", "textid", "commentid", "postid", "docid"},
    "label": {"label", "labels", "target", "class", "category", "output", "answer", "y"},
    "score": {"score", "scores", "prob", "proba", "probability", "logit", "logits", "y_score", "y_prob"},
    "text": set(TEXTS),
    "index": {"", "index", "idx", "unnamed_0", "level_0", "row"},
    "part": {"part", "split", "usage"},
}
ALSO_INPUTS = {"target", "class", "category", "y"}
"""Names that a column of labels may have, but so may a topic or a stance's target."""
CIRCUMSTANCES = {
    *("lang", "language", "source", "domain", "dataset", "subset", "split", "part", "url", "file", "filename"),
    *("fold", "seed", "epoch", "batch", "team", "version", "date", "time", "timestamp", "seconds", "ms", "latency"),
    *("note", "notes", "comment", "comments", "remark", "remarks", "length", "conf", "confidence"),
}
"""Words for where an item or a run came from, and never for an answer."""
REMARK_WORDS = {
    *("rationale", "rationales", "explanation", "reasoning", "justification", "why", "annotation", "adjudication"),
    *("annotator", "annotators", "label", "gold", "note", "notes", "remark", "remarks"),
}
LONGEST_NAME = 200
"""Any cell may be tested as a name, so only this many characters of it are looked at."""
MOST_WORDS = 3
"""With more words than this it is a sentence, not a name."""


@lru_cache(maxsize=1024)
def bare_name(name: str) -> str:
    """A column's name without case or punctuation."""
    return "_".join(re.findall(r"[^\W_]+", name[:LONGEST_NAME].casefold()))


def words_of(name: str) -> list[str]:
    """The words of a name, in lower case. A blank name is one empty word."""
    return bare_name(name).split("_")


def key_of(name: str) -> str:
    """The form in which two names are the same column's."""
    return name.strip().casefold()


def title_of(name: str, column: int) -> str:
    """What messages, options and task files call a column: its name, or else its place."""
    return name.strip() or f"column{column + 1}"


def mentions(text: str, name: str) -> bool:
    """Whether the words of `name` stand together in `text`, as whole words."""
    wanted = bare_name(name)
    if not wanted:
        return False
    return f"_{wanted}_" in f"_{bare_name(text)}_"


def is_prediction(name: str) -> bool:
    """Whether a column is named as a system's output is, such as `y_pred` or `predLabel`."""
    if PREDICTION_WORDS.intersection(words_of(name)):
        return True
    return re.match(r"pred[A-Z\d]", name) is not None


def is_circumstance(name: str) -> bool:
    """Whether a column is named for where an item or a run came from, such as `source` or `seed`."""
    return words_of(name)[-1] in CIRCUMSTANCES and not is_prediction(name)


def is_remark(name: str) -> bool:
    """Whether a column of text is named as what an annotator writes about a label is."""
    return not REMARK_WORDS.isdisjoint(words_of(name))


def best_text(names: Iterable[str]) -> list[str]:
    """Names of text columns, the likeliest to be the item's own text first."""

    def rank(name: str) -> float:
        if bare_name(name) in TEXTS:
            return TEXTS.index(bare_name(name))
        return TEXTS.index("comment") - 0.5  # An unknown name goes just ahead of it: a comment may be an annotator's.

    return sorted(names, key=rank)


def usual_role(name: str) -> str:
    """What a column of this name usually holds: a key of USUAL, "gold", or "" if the name does not say."""
    name = bare_name(name)
    for role, usual in USUAL.items():
        if name in usual:
            return role
    words = name.split("_")
    if len(words) > MOST_WORDS:
        return ""
    if USUAL["score"].intersection(words):
        return "score"
    if is_prediction(name) and name != "prediction_id":
        return "label"
    if GOLD_WORDS.intersection(words):
        return "gold"
    if words[0] in ("label", "class") and words[-1] in ("id", "text", "name"):  # Another spelling of the labels.
        return "label"
    if words[-1] in ("id", "text"):
        return words[-1]
    return ""
