"""A binary task's positive label. How often a label occurs says nothing about it."""

from sharedtask.core.errors import refuse, suggest
from sharedtask.organising.guessing.labels import LabelSet
from sharedtask.organising.guessing.questions import Choices, Question
from sharedtask.reading.cells import fold
from sharedtask.reading.names import words_of

OPPOSITES = (("1", "0"), ("1", "-1"), ("t", "f"), ("y", "n"), ("+", "-"))
AFFIRMATIVE = {"true", "yes", "positive", "pos", "ja", "si", "sí", "oui"}
NEGATIONS = {"not", "non", "no", "none", "other", "neither", "false"}


def positive_label(file: str, labels: LabelSet, choices: Choices, *, needed: bool) -> str:
    """As the organiser says, or as a convention has it. It is asked for only if the metric needs one."""
    if choices.positive:
        if labels.kind != "binary":
            raise refuse(f"--positive is for a binary task, and this one is {labels.kind}", usage=True)
        named = [name for name in labels.names if fold(name) == fold(choices.positive)]
        if not named:
            raise refuse(f"{choices.positive!r} is not a label", suggest(choices.positive, labels.names), usage=True)
        return named[0]
    if labels.kind != "binary":
        return ""
    usual = [name for name, other in (labels.names, labels.names[::-1]) if _is_positive(name, other)]
    if len(usual) == 1:
        return usual[0]
    if not needed:
        return ""
    question = Question(file, "the metric needs a positive label, which could be", labels.names, "Give --positive")
    return labels.names[choices.pick(question)]


def _is_positive(name: str, other: str) -> bool:
    """As in 1 and 0, yes and no, HOF and NOT, or hate and nonhate."""
    if (fold(name), fold(other)) in OPPOSITES or fold(name) in AFFIRMATIVE:
        return True
    words = words_of(other)
    is_denial = "".join(words) in {prefix + "".join(words_of(name)) for prefix in ("not", "non", "no")}
    stands_for_none = len(words) == 1 and words[0] in NEGATIONS
    return is_denial or stands_for_none or words[0] in ("not", "non")
