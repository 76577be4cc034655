"""The ways to write a table that can be declared."""

from typing import NamedTuple

from sharedtask.reading.names import key_of

Row = list[str]


class Dialect(NamedTuple):
    """A space stands for any run of spaces and tabs. A newline stands for no delimiter: each line is one cell."""

    delimiter: str
    quoting: bool


ONE_CELL_A_LINE = Dialect("\n", False)


class Form(NamedTuple):
    """A declared way to write the table. `roles` runs beside `columns`, whose last `optional` may be absent."""

    dialect: Dialect
    header: bool
    columns: tuple[str, ...]
    roles: tuple[str, ...]
    optional: int = 0

    @property
    def width(self) -> int:
        """How many columns must be there."""
        return len(self.columns) - self.optional

    def with_width(self, width: int) -> "Form | None":
        """The form with as many of its optional columns as make it this wide, if any number does."""
        if not self.width <= width <= len(self.columns):
            return None
        return Form(self.dialect, self.header, self.columns[:width], self.roles[:width])

    def named_by(self, titles: Row) -> "Form | None":
        """The form, if a header has exactly its columns."""
        form = self.with_width(len(titles))
        if form is None or list(map(key_of, titles)) != list(map(key_of, form.columns)):
            return None
        return form
