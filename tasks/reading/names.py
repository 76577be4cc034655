"""What people call their columns."""

import re
from functools import lru_cache

from sharedtask.tasks.task import Format

ROLES = ("id", "label", "score", "text", "group", "part")
PREDICTION_WORDS = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "guess", "yhat"}
GOLD_WORDS = {"gold", "true", "truth", "actual", "reference", "expected"}
USUAL = {
    "id": {"id", "ids", "uid", "guid", "uuid", "identifier", "tweetid", "textid", "commentid", "postid", "docid"},
    "label": {"label", "labels", "target", "class", "category", "output", "answer", "y"},
    "score": {"score", "scores", "prob", "proba", "probability", "logit", "logits", "y_score", "y_prob"},
    "text": {"text", "texts", "tweet", "tweets", "comment", "content", "sentence", "post", "body", "message", "review"},
    "index": {"", "index", "idx", "unnamed_0", "level_0", "row"},
    "part": {"part", "split", "usage"},
}


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A column's name without case or punctuation."""
    return "_".join(re.findall(r"[^\W_]+", name[:200].casefold()))


def same_name(one: str, other: str) -> bool:
    return bool(other) and one.strip().casefold() == other.strip().casefold()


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
    if words[-1] == "id":
        return "id"
    if USUAL["score"].intersection(words):
        return "score"
    if PREDICTION_WORDS.intersection(words):
        return "label"
    if GOLD_WORDS.intersection(words):
        return "gold"
    return "text" if words[-1] == "text" else ""
