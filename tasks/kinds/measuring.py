"""The part of a kind that says what answers are worth."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from sharedtask.core.arrays import Array
from sharedtask.core.document import Sheet
from sharedtask.core.errors import Problem
from sharedtask.core.wording import Note
from sharedtask.tasks.kinds.plugins.finding import plugin_named
from sharedtask.tasks.kinds.statistics import Combined, Metric, Statistics
from sharedtask.tasks.task import Task


class ScoreDoubt(NamedTuple):
    """Why a run's scores may not be the ones asked for. If `contrary`, they do go with its labels, but wrongly."""

    problem: Problem
    contrary: bool


class Measuring(ABC):
    """Metrics, the statistics that they sum, and what is shown beside a score."""

    task: Task
    metrics: ClassVar[Mapping[str, Metric]]
    """By name. `init` makes the first one official."""
    usual_plugins: ClassVar[Sequence[str]] = ()
    """Those that come with this package."""
    widened_for: ClassVar[str] = "items too rare to be in the sample"
    """For the methods paragraph."""

    @abstractmethod
    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> Statistics:
        """The fields that the metrics sum, for a run whose answers are `labels`."""

    def measured(self, gold: Array, labels: Array, scores: Array | None) -> Statistics:
        """The `statistics`, and those of the plug-ins that the task names."""
        statistics = self.statistics(gold, labels, scores)
        for name in self.plugin_names:
            of_the_plugin = plugin_named(name).statistics(name, *self.for_plugins(gold, labels))
            statistics = Combined(statistics, of_the_plugin, extra_decides=name == self.task.metric)
        return statistics

    def for_plugins(self, gold: Array, labels: Array) -> tuple[list[Any], list[Any]]:
        """The gold and the answers as plain values."""
        return self.values(gold), self.values(labels)

    @abstractmethod
    def values(self, answers: Array) -> list[Any]:
        """As `Notation` has it."""

    @classmethod
    def own_metric(cls, name: str) -> Metric | None:
        """One of `metrics`, or a variant of one."""
        return cls.metrics.get(name)

    @classmethod
    def plain_metric(cls, name: str) -> Metric:
        """The kind's metric of this name, or else a plug-in's, as it is without a task."""
        return cls.own_metric(name) or plugin_named(name).metric(name)

    def metric_named(self, name: str) -> Metric:
        """The same, set up for the task."""
        return self.plain_metric(name)

    @property
    def plugin_names(self) -> list[str]:
        """Those of the `metric_names` that plug-ins give."""
        return [name for name in self.metric_names if not self.own_metric(name)]

    @property
    def metric(self) -> Metric:
        """The official metric."""
        return self.metric_named(self.task.metric)

    @property
    def needs_scores(self) -> bool:
        """Whether runs are ranked by their scores, and not by their labels."""
        metric = self.own_metric(self.task.metric)
        return metric is not None and metric.needs == "scores"

    def unmet_need(self, name: str) -> Problem | None:
        """What the task file lacks for one of `metrics`, if anything. The cause follows the name of a key."""
        return None

    @classmethod
    def needs_positive(cls, metric: str) -> bool:
        """Whether the metric needs the task's `positive` label."""
        return False

    def is_lowered_by_absent_labels(self) -> bool:
        """Whether a label that no item has keeps a perfect run from the best official score."""
        return False

    def usable(self, names: Sequence[str]) -> list[str]:
        """Those of the names that this task can use, each once."""
        named = [self.task.metric, *(self.task.secondary or ())]
        known = [name for name in dict.fromkeys(names) if self.own_metric(name) or name in named]
        return [name for name in known if not self.unmet_need(name)]

    @property
    def usual_secondary(self) -> Sequence[str]:
        """The metrics shown beside the official one, unless the task lists them."""
        return list(self.metrics)

    @property
    def alternatives(self) -> Sequence[str]:
        """The metrics by which the organisers' analysis ranks the runs again."""
        return list(self.metrics)

    @property
    def metric_names(self) -> list[str]:
        """The official metric, then the secondary ones."""
        secondary: Sequence[str] | None = self.task.secondary
        if secondary is None:
            secondary = self.usable(self.usual_secondary)
        return list(dict.fromkeys([self.task.metric, *secondary]))

    def gold_fault(self, metric: Metric, gold: Array) -> str:
        """Why no run can have the metric on this gold, in words that follow the split's name. Empty if one can."""
        return ""

    def run_fault(self, metric: Metric, labels: Array) -> Problem | None:
        """Why a run with these answers cannot have the metric, whatever the gold."""
        return None

    def doubt_about_scores(self, labels: Array | None, scores: Array, column: str) -> ScoreDoubt | None:
        """Why a run's own labels show that the scores in the named column may not be those asked for."""
        return None

    @property
    def scores_advice(self) -> str:
        """What to tell a team whose run needs scores and has none."""
        return "Add a column score_LABEL for each label"

    def details(self, gold: Array, labels: Array, statistics: Statistics) -> Sequence[Sheet]:
        """Tables to show under a run's score. A site has them only once it is final."""
        return ()

    def suspicions(self, gold: Array, labels: Array) -> Sequence[Note]:
        """What only the gold shows to be odd about a valid run. `score` alone says it."""
        return ()

    def label_scores(self, statistics: Statistics) -> dict[str, dict[str, float]]:
        """Each label's precision, recall, F1 and counts, if the task has labels."""
        return {}

    def confusion(self, statistics: Statistics) -> dict[str, dict[str, int]]:
        """Each gold label's counts by predicted label, without zeros, if an item has one label."""
        return {}

    def vote(self, runs: Sequence[Array]) -> Array | None:
        """The answers that most of the runs give, the best run first. None where answers are seldom exactly right."""
        return None

    def convenient_order(self, gold: Array) -> Array | slice:
        """An order of independent items that makes resampling quicker. Seeded results depend on it."""
        return slice(None)

    @property
    def signature(self) -> dict[str, str]:
        """The task's settings that the official score depends on, beyond its gold and its metric."""
        return {}

    def choices(self, *keys: str) -> dict[str, str]:
        """Some keys of the task's `scoring`, for its signature."""
        return {key: str(getattr(self.task.scoring, key)).lower() for key in keys}

    @property
    def metric_rule(self) -> str:
        """The official metric, in the table of rules."""
        return self.metric.title + self.method

    @property
    def method(self) -> str:
        """What the methods paragraph adds to "Runs are ranked by the metric, on these items"."""
        if self.metric.lower_is_better:
            return "; lower is better"
        return ""
