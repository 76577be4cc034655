"""What people call their columns."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sharedtask.tasks.task import Format

ROLES = ("id", "label", "score", "text", "context", "group", "part")
PREDICTION_WORDS = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "guess", "yhat", "hat"}
GOLD_WORDS = {"gold", "true", "truth", "actual", "reference", "expected"}
TEXTS = (
    "text",
    "texts",
    "tweet",
    "tweets",
    "sentence",
    "utterance",
    "content",
    "post",
    "body",
    "message",
    "review",
    "comment",
)
USUAL = {
    "id": {"id", "ids", "uid", "guid", "uuid", "identifier", "tweetid", "textid", "commentid", "postid", "docid"},
    "label": {"label", "labels", "target", "class", "category", "output", "answer", "y"},
    "score": {"score", "scores", "prob", "proba", "probability", "logit", "logits", "y_score", "y_prob"},
    "text": set(TEXTS),
    "index": {"", "index", "idx", "unnamed_0", "level_0", "row"},
    "part": {"part", "split", "usage"},
}


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A column's name without case or punctuation."""
    return "_".join(re.findall(r"[^\W_]+", name[:200].casefold()))


def mentions(text: str, name: str) -> bool:
    return bool(plain(name)) and f"_{plain(name)}_" in f"_{plain(text)}_"


def same_name(one: str, other: str) -> bool:
    return bool(other) and one.strip().casefold() == other.strip().casefold()


def is_prediction(name: str) -> bool:
    return bool(PREDICTION_WORDS.intersection(plain(name).split("_")) or re.match(r"pred[A-Z\d]", name))


def best_text(names: Iterable[str]) -> list[str]:
    """Names of text columns, the likeliest to be the item's own text first."""
    return sorted(names, key=lambda name: TEXTS.index(plain(name)) if plain(name) in TEXTS else len(TEXTS) - 1.5)


def role_of(name: str, layout: Format) -> str:
    """What a column of this name holds: one of ROLES, "index", "gold", or "" if the name does not say."""
    for role in ROLES:
        if same_name(name, getattr(layout, role)):
            return role
    name = plain(name)
    for role, usual in USUAL.items():
        if name in usual:
            return role
    words = name.split("_")
    if len(words) > 3:  # A sentence, not a name.
        return ""
    if USUAL["score"].intersection(words):
        return "score"
    if is_prediction(name) and name != "prediction_id":
        return "label"
    if GOLD_WORDS.intersection(words):
        return "gold"
    if words[0] in ("label", "class") and words[-1] in ("id", "text", "name"):  # Another spelling of the labels.
        return "label"
    if words[-1] == "id":
        return "id"
    return "text" if words[-1] == "text" else ""
