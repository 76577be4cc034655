"""The part of a kind that knows whole files. The defaults suit a table with a row for each item."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.core.wording import option, unless_uploaded
from sharedtask.reading.hints import Hints
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.source import Blob
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import Misfit
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

RIVAL_COLUMN = "rival-column"
"""The code of a table's note that a column was passed over which holds other answers."""
Columns = dict[str, Sequence[Any]]


class File(NamedTuple):
    """What is known of a file before it is opened. The columns are those that the user has named, if any.

    A run may be in the `gold_format`, that of its split's own file.
    """

    format: Format
    hints: Hints
    is_run: bool = False
    id_column: str = ""
    label_column: str = ""
    gold_format: Format = Format()

    @property
    def has_answers(self) -> bool:
        """False for a file of texts alone."""
        return self.hints.vocabulary is not None

    def two_columns(self, table: Table, cause: str, titles: Sequence[str]) -> SharedTaskError:
        """The error for several columns that could each be the answers."""
        remedy: str = "Name the right one with format.label in the task file"
        if self.is_run:
            remedy = "Keep only the right one" + unless_uploaded(", or name it with " + option("label_column"))
        return SharedTaskError(Problem(cause, remedy, table.name, examples=titles, code="ambiguous-column"))


class Outline(NamedTuple):
    """What `init` learns from a file in a kind's own form: the labels, its format, a run's, and that in words."""

    labels: tuple[str, ...]
    format: Format
    run_format: Format
    explanation: str


class Files:
    """How a kind's files become tables, how a run fits its items, and how both are written."""

    task: Task
    own_type: ClassVar[str] = ""
    """The `format.type` of the field's own files, if they are no tables."""
    needs_texts: ClassVar[bool] = False
    """Whether answers are checked against the items' texts."""
    could_be_a_score: ClassVar[bool] = True
    """Whether a column of numbers, or any column that is left over, may be the answers."""
    text_name: ClassVar[str] = "text"
    """What a kit calls the column of texts."""

    # Reading.

    @property
    def usual_names(self) -> Mapping[str, str]:
        """The roles of the columns that this field has its own names for."""
        return {}

    def table(self, source: Source, file: File, name: str) -> Table:
        """A file as a table with a row for each item. `name` is what messages call a source that is no file."""
        return read_table(source, file.hints, name)

    def completed(self, split: Split, table: Table) -> Split:
        """The split that was read from a table, with whatever else this kind's items have."""
        return split

    def with_more_gold(self, golds: Sequence[Array]) -> Array:
        """The answers of several gold files as one. Only a kind that takes the key `more_gold` has this."""
        raise NotImplementedError

    @classmethod
    def outline(cls, blob: Blob, file: File, *, asked: bool) -> Outline | None:
        """For `init`, if this gold file is in the kind's own form. Unless the kind was `asked` for, it must be sure."""
        return None

    # Joining a run to its items.

    def cut_for(self, table: Table, items: Split) -> Table:
        """A run's table, cut into rows again if only the items say where one ends."""
        return table

    def misfits(self, answers: Array, items: Split, *, is_run: bool) -> Iterator[Misfit]:
        """The answers that do not fit their items. It never looks at the items' gold."""
        return iter(())

    def unlike_the_gold(self, gold: Array, answers: Array) -> Problem | None:
        """Why a run's answers, as a whole, are plainly in another form than the gold's. Uploads are not asked."""
        return None

    def empty_answers(self, items: Split) -> Array:
        """What each item has that a run leaves out. Only a kind that takes the key `format.missing` has this."""
        raise NotImplementedError

    def takes_extra_items(self, items: Split) -> bool:
        """Whether it is usual for a run to answer more items than were judged."""
        return False

    def bytes_for_answers(self, items: Split) -> int:
        """The room that an upload needs, beyond that for a short answer to each item."""
        return 0

    # Writing.

    def official_format(self, form: Format) -> Format:
        """A declared form of runs, with the kind's own type wherever it does not ask for a table."""
        return form

    def own_text(self, form: Format, items: Split, answers: Array | None) -> str:
        """A file of the `own_type`. Without answers, it lists the items."""
        raise NotImplementedError

    def own_columns(self, form: Format, items: Split, answers: Array) -> Columns:
        """Those of the form's columns that `write` alone does not fill."""
        return {}

    def write_texts(self, texts: Sequence[str], form: Format) -> Sequence[Any]:
        """The column of texts in a file of this form."""
        return texts

    def item_columns(self, columns: Columns, items: Split) -> Columns:
        """The table in which participants get a split, given the usual one."""
        return columns

    def items_suffix(self, items: Split) -> str:
        """The suffix of a split's file in a kit. It must be of a form that loses nothing."""
        return ".csv"
