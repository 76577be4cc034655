"""All that is known of a file before it is opened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sharedtask.reading.forms import Form
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import bare_name, key_of, usual_role
from sharedtask.tasks.kinds.files import File
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.vocabulary import Vocabulary
from sharedtask.tasks.layouts.roles import columns_with_role, declared_roles, form_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, SplitSpec, Task


@dataclass(frozen=True)
class Reading:
    """The user's answers where a run is ambiguous."""

    mapping: Mapping[str, str] = field(default_factory=dict)
    align: Literal["id", "position"] | None = None
    id_column: str = ""
    label_column: str = ""
    flag_order: Sequence[str] = ()


class Expectation(NamedTuple):
    """`format` is the file's own declaration, and `labels` is None for a file of texts alone.

    For a run, `items` is the split that it is most likely for, if that is at hand. `where` picks the rows that count,
    in a file that has those columns.
    """

    task: Task
    format: Format
    labels: Vocabulary | None
    hints: Hints
    where: Mapping[str, Sequence[str]]
    is_run: bool = False
    reading: Reading = Reading()
    items: Split | None = None
    gold_format: Format = Format()

    @property
    def kind(self) -> Kind:
        """The kind of the task."""
        return kind_of(self.task)

    @property
    def file(self) -> File:
        """What the kind is told."""
        columns = (self.reading.id_column, self.reading.label_column)
        return File(self.format, self.hints, self.is_run, *columns, self.gold_format)

    @property
    def needs_scores(self) -> bool:
        """Whether the file is a run that cannot be scored without scores."""
        return self.is_run and self.kind.needs_scores

    @property
    def takes_scores(self) -> bool:
        """Whether to look for scores: the metric needs them, or the official form has them."""
        if not self.is_run:
            return False
        return self.needs_scores or "score" in self.hints.order

    def is_declared(self, name: str) -> bool:
        """Whether the task file, or the split's own file, gives this column a role."""
        return key_of(name) in self.hints.roles


def expect_items(task: Task, own: Format | None, *, labelled: bool, given: bool = False) -> Expectation:
    """For one of the organisers' files. `own` is its split's format. A `given` file may have either form."""
    file_format = own or task.format
    roles = declared_roles(task, file_format)
    forms = [form_of(file_format, roles)]
    if given and own:
        official = declared_roles(task, task.format)
        forms.append(form_of(task.format, official))
        roles = official | _without_ignored_usuals(roles)
    roles = _usual_roles(task) | _stratum_role(task) | roles | _task_wide_roles(task)
    labels = None
    if labelled:
        labels = kind_of(task).vocabulary(flag_order=file_format.flag_order or task.format.flag_order)
    hints = Hints(
        tuple(forms),
        roles,
        vocabulary=labels,
        member=task.format.file,
        topic=task.name,
        encoding=file_format.encoding or task.format.encoding,
    )
    return Expectation(task, file_format, labels, hints, where=file_format.where)


def expect_run(task: Task, reading: Reading, name: str, items: Split | None) -> Expectation:
    """For a run on the named split. It may have an official form, or the form of the split's own file."""
    spec = task.splits.get(name, SplitSpec())
    own = spec.layout(gold=True) or Format()
    carried = declared_roles(task, own)  # The gold's columns, which a run may carry along.
    has_ids = True
    rows = spec.items or 0
    if items:
        carried |= items.columns
        has_ids = not items.numbered
        rows = len(items)
    forms, official = _official_forms(task, carried, has_ids)
    own_form = form_of(own, carried)
    if _cannot_be_mistaken(own_form, forms[0]):
        forms.append(own_form)
    in_a_kit = {"context": "context"}
    roles = (
        _usual_roles(task)
        | in_a_kit
        | _stratum_role(task)
        | _in_a_run(carried, has_ids)
        | official
        | _task_wide_roles(task)
    )
    labels = kind_of(task).vocabulary(reading.mapping, _flag_order(task, own, reading))
    hints = Hints(
        tuple(forms),
        roles,
        names=[bare_name(column) for column in (reading.id_column, reading.label_column) if column],
        vocabulary=labels,
        rows=rows,
        member=task.format.file_name,
        topic=task.name,
        encoding=task.format.encoding or own.encoding,
        may_lack_rows=task.format.missing == "empty",
    )
    where = own.where | task.format.where
    return Expectation(
        task, task.format, labels, hints, is_run=True, reading=reading, items=items, where=where, gold_format=own
    )


def _official_forms(task: Task, carried: Mapping[str, str], has_ids: bool) -> tuple[list[Form], dict[str, str]]:
    """Every official form of a run, and the roles of their columns. Where they disagree, the earlier one holds."""
    forms = []
    all_roles: dict[str, str] = {}
    for run_format in task.run_formats:
        roles = _without_foreign_keys(declared_roles(task, run_format), carried, has_ids)
        forms.append(form_of(run_format, roles))
        all_roles = roles | all_roles
    return forms, all_roles


def _flag_order(task: Task, own: Format, reading: Reading) -> Sequence[str]:
    if reading.flag_order:
        return reading.flag_order
    return task.format.flag_order or own.flag_order


def _task_wide_roles(task: Task) -> dict[str, str]:
    named = {"group": task.group, "part": task.part_column}
    return {key_of(name): role for role, name in named.items() if name}


def _usual_roles(task: Task) -> dict[str, str]:
    return {key_of(name): role for name, role in kind_of(task).usual_names.items()}


def _stratum_role(task: Task) -> dict[str, str]:
    """The column that scores are averaged over is no answer, even if it is called target."""
    if not task.mean_over:
        return {}
    return {key_of(task.mean_over): "other"}


def _without_foreign_keys(roles: dict[str, str], carried: Mapping[str, str], has_ids: bool) -> dict[str, str]:
    """A column such as body_id is no run's id if the gold has it too, and pairs its rows by position."""
    if has_ids:
        return roles
    foreign_keys = [name for name, role in roles.items() if role == "id" and carried.get(name) == "other"]
    return roles | dict.fromkeys(foreign_keys, "other")


def _cannot_be_mistaken(own: Form, official: Form) -> bool:
    """Whether a run in the form of the split's file has only that reading."""
    if not own.columns:
        return False
    if not own.header:
        return own.width != official.width
    official_labels = set(map(key_of, columns_with_role(official, "label")))
    for name, role in zip(own.columns, own.roles, strict=True):
        if key_of(name) in official_labels and role != "label":
            return False
    return True


def _without_ignored_usuals(roles: Mapping[str, str]) -> dict[str, str]:
    """Kits and exports call their columns id and label, whatever the organisers' own columns of those names held."""
    return {name: role for name, role in roles.items() if not (role == "other" and name in ("id", "label"))}


def _in_a_run(carried: Mapping[str, str], has_ids: bool) -> dict[str, str]:
    """What the names of the gold's columns mean when a run has them."""
    roles = _without_ignored_usuals(carried)
    for name, role in list(roles.items()):
        is_unused_id = role == "other" and usual_role(name) == "id"
        if has_ids and is_unused_id:
            roles[name] = "id"  # A run that used it should be told so.
        elif role == "label" and usual_role(name) == "gold":
            roles[name] = "gold"
    return roles
