"""A binary task's positive label. How often a label occurs says nothing about it."""

from sharedtask.core.errors import refuse, suggest
from sharedtask.core.wording import option
from sharedtask.organising.guessing.labels import LabelSet
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.reading.cells import fold
from sharedtask.reading.names import words_of

OPPOSITES = (("1", "0"), ("1", "-1"), ("t", "f"), ("y", "n"), ("+", "-"))
AFFIRMATIVE = {"true", "yes", "positive", "pos", "ja", "si", "sí", "oui"}
NEGATIONS = {"not", "non", "no", "none", "other", "neither", "false"}


def positive_label(file: str, labels: LabelSet, options: InitOptions, *, needed: bool) -> str:
    """As the organiser says, or as a convention has it. It is asked for only if the metric needs one."""
    named = options.positives
    if options.subtask:  # The others are for other subtasks.
        named = [name for name in named if labels.kind == "binary" and fold(name) in map(fold, labels.names)]
    if len(named) > 1:
        several = option("positive") + " names several labels of one task"
        raise refuse(several, "Give one", code="contradicting-options", usage=True)
    if named:
        return _as_spelled_in(labels, named[0])
    if labels.kind != "binary":
        return ""
    if len(labels.names) != 2:
        cause = f"has {len(labels.names):,} labels, and a binary task has two"
        raise refuse(cause, "Correct it, or leave out " + option("kind"), file, code="number-of-labels")
    first, second = labels.names
    first_is_positive = _is_positive(first, second)
    second_is_positive = _is_positive(second, first)
    if first_is_positive != second_is_positive:
        return first if first_is_positive else second
    if not needed:
        return ""
    doubt = "the metric needs a positive label, which could be"
    question = Question(file, doubt, labels.names, "Give " + option("positive"), code="missing-positive")
    return labels.names[options.pick(question)]


def _as_spelled_in(labels: LabelSet, positive: str) -> str:
    """The label that the organiser has named as positive."""
    if labels.kind != "binary":
        cause = option("positive") + f" is for a binary task, and this one is {labels.kind}"
        raise refuse(cause, code="option-needs-binary", usage=True)
    for name in labels.names:
        if fold(name) == fold(positive):
            return name
    raise refuse(f"{positive!r} is not a label", suggest(positive, labels.names), code="not-a-label", usage=True)


def _is_positive(name: str, other: str) -> bool:
    """As in 1 and 0, yes and no, HOF and NOT, or hate and nonhate."""
    if (fold(name), fold(other)) in OPPOSITES or fold(name) in AFFIRMATIVE:
        return True
    other_words = words_of(other)
    if other_words[0] in ("not", "non"):
        return True
    if len(other_words) == 1 and other_words[0] in NEGATIONS:
        return True
    run_together = "".join(words_of(name))
    denials = {prefix + run_together for prefix in ("not", "non", "no")}
    return "".join(other_words) in denials
