"""What people call a column of one label's scores."""

from sharedtask.reading.names import mentions, words_of

SCORE_WORDS = {"score", "scores", "p", "prob", "probs", "proba", "probability", "conf", "confidence"}
"""Not logit: one label's logits rank the items otherwise than its probabilities do."""


def is_named_after(name: str, label: str) -> bool:
    """Whether it is LABEL, prob_LABEL, LABEL_score or the like."""
    words = words_of(name)
    stems = [words]
    if words[0] in SCORE_WORDS:
        stems.append(words[1:])
    if words[-1] in SCORE_WORDS:
        stems.append(words[:-1])
    return mentions(name, label) and words_of(label) in stems
