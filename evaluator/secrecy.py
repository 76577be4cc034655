"""Who may see what. The site, the kit, the bundle and the server all ask `disclosure`, and list what it allows."""

from dataclasses import dataclass

from sharedtask.tasks.data.sample import SAMPLE_SIZES
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Phase, Task


@dataclass(frozen=True)
class Disclosure:
    """What participants and the public may see of one split.

    `scores` is the official metric on the public part, with its intervals, ranks and tests. `details` is every other
    figure: the private part, other metrics, per-label scores, confusion matrices and the gold's hash. A few runs'
    confusion matrices give the gold away. `labels` is the gold itself.
    """

    scores: bool = False
    details: bool = False
    labels: bool = False

    def metrics(self, task: Task) -> list[str]:
        """The names of the metrics that may be shown."""
        if self.details:
            return kind_of(task).metric_names
        if self.scores:
            return [task.metric]
        return []


VALIDITY = Disclosure()
SCORES = Disclosure(scores=True)
FINAL = Disclosure(scores=True, details=True)
EVERYTHING = Disclosure(scores=True, details=True, labels=True)


def disclosure(
    task: Task, split: Split, phase: Phase | None = None, *, final: bool = False, on_site: bool = False
) -> Disclosure:
    """`final` is the organiser's word that the results are. Building a site is their act too, so it shows scores."""
    is_sample = split.name in SAMPLE_SIZES and split.name not in task.splits
    is_for_learning = task.is_training(split.name) or is_sample
    if is_for_learning and not split.given:
        return EVERYTHING
    if final or task.ended:
        return FINAL
    if on_site or _feedback(task, split, phase) == "score":
        return SCORES
    return VALIDITY


def _feedback(task: Task, split: Split, phase: Phase | None) -> str:
    """Scores on the very items that decide the ranks can be climbed without a better system."""
    if phase and phase.feedback:
        return phase.feedback
    if split.name != task.split or "private" in (split.parts or ()):
        return "score"
    return "none"
