"""What a report is made of, and the formats that it can be written in. In every format, users' text stays text."""

import csv
import html
import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sharedtask.core.errors import choose
from sharedtask.core.escaping import FIGURE, escape_latex, escape_markdown, without_controls
from sharedtask.core.figures import USUAL_DECIMALS, figure
from sharedtask.core.files import readable

FORMULA_MARKS = ("=", "+", "-", "@")
"""A spreadsheet runs a cell that starts with one of these."""
BOOKTABS_REMINDER = "% Needs \\usepackage{booktabs}\n"
UNICHAR_FALLBACK = (
    '% With XeLaTeX or LuaLaTeX and a fitting font: \\newcommand{\\unichar}[1]{\\symbol{"#1}}\n'
    "\\providecommand{\\unichar}[1]{{\\tiny[U+#1]}}\n"
)


@dataclass(frozen=True)
class Sheet:
    """A table. Floats are shown to `decimals`, and None as an empty cell."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    decimals: int = USUAL_DECIMALS

    def records(self) -> list[dict[str, object]]:
        """Each row as a dict, by the names in the header."""
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    def without_empty_columns(self) -> "Sheet":
        """The sheet less the columns in which no row has anything to show."""
        used = [column for column in range(len(self.header)) if self._is_used(column)]
        header = [self.header[column] for column in used]
        rows = []
        for row in self.rows:
            rows.append([row[column] for column in used])
        return replace(self, header=header, rows=rows)

    def _is_used(self, column: int) -> bool:
        return any(row[column] not in (None, "") for row in self.rows)


class Verbatim(str):
    """Lines of a file, to be shown as they are."""


Document = Sequence[str | Sheet]


def printable(value: object, decimals: int = USUAL_DECIMALS) -> str:
    """One line, without the control characters that would move a terminal's cursor or reorder other text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return figure(value, decimals)
    if value is None:
        return ""
    return without_controls(readable(str(value)))


@dataclass(frozen=True)
class _Markup:
    """How one format writes the parts of a document. `title` is a template, with `%s` for a table's title."""

    escape: Callable[[str], str]
    table: Callable[[Sheet], str]
    verbatim: Callable[[list[str]], str]
    title: str
    line_break: str

    def parts(self, document: Document) -> list[str]:
        """Each part of a document, written in this format."""
        return [self._part(part) for part in document]

    def _part(self, part: str | Sheet) -> str:
        if isinstance(part, Sheet):
            return self._titled_table(part)
        if isinstance(part, Verbatim):
            lines = part.removesuffix("\n").split("\n")
            return self.verbatim([_printable_with_tabs(line) for line in lines])
        lines = [self.escape(printable(line)) for line in part.split("\n")]
        return self.line_break.join(lines)

    def _titled_table(self, sheet: Sheet) -> str:
        if not sheet.title:
            return self.table(sheet)
        title = self.escape(printable(sheet.title))
        return self.title % title + self.table(sheet)


def _printable_with_tabs(line: str) -> str:
    """A tab is a control character, but in a file's line it is the delimiter."""
    return "\t".join(map(printable, line.split("\t")))


def _table(sheet: Sheet, style: str, escape: Callable[[str], str]) -> str:
    """A sheet in one of tabulate's styles."""
    cells = [[printable(value, sheet.decimals) for value in row] for row in sheet.rows]
    alignments = [_alignment(column) for column in zip(*cells, strict=True)]
    rows = [list(map(escape, row)) for row in cells]
    header = [escape(printable(name)) for name in sheet.header]
    if style == "simple" and rows:
        return _in_columns(header, rows, alignments)
    from tabulate import tabulate

    return tabulate(rows, header, style, colalign=alignments or None, disable_numparse=True)


def _in_columns(header: list[str], rows: list[list[str]], alignments: list[str]) -> str:
    """tabulate's simple style. Importing it would take an eighth of the time of `score`."""
    columns = []
    for name, cells, alignment in zip(header, zip(*rows, strict=True), alignments, strict=True):
        texts = [cell.strip() for cell in cells]
        width = max(len(name) + 2, *map(len, texts))
        justify = str.rjust if alignment == "right" else str.ljust
        columns.append([justify(text, width) for text in (name, "-" * width, *texts)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _alignment(column: Sequence[str]) -> str:
    if all(map(FIGURE.fullmatch, column)):
        return "right"
    return "left"


def _booktabs(sheet: Sheet) -> str:
    """tabulate's own booktabs style escapes the cells again, so its raw style is given the three rules instead."""
    table = _table(sheet, "latex_raw", escape_latex)
    rules = iter([r"\toprule", r"\midrule", r"\bottomrule"])
    return re.sub(r"(?m)^\\hline$", lambda _: next(rules), table)


def _indented(lines: list[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _typewritten(lines: list[str]) -> str:
    escaped = [escape_latex(printable(line)) for line in lines]
    return "\n\n".join("\\texttt{" + line + "}" for line in escaped)


def _preformatted(lines: list[str]) -> str:
    return f"<pre>{html.escape(_indented(lines))}</pre>"


def as_text(document: Document) -> str:
    """Plain text, for a terminal."""
    markup = _Markup(
        escape=str,
        table=lambda sheet: _table(sheet, "simple", str),
        verbatim=_indented,
        title="%s\n",
        line_break="\n",
    )
    return "\n\n".join(markup.parts(document))


def as_markdown(document: Document) -> str:
    """Markdown with pipe tables."""
    markup = _Markup(
        escape=escape_markdown,
        table=lambda sheet: _table(sheet, "pipe", escape_markdown),
        verbatim=_indented,
        title="**%s**\n\n",
        line_break="  \n",
    )
    return "\n\n".join(markup.parts(document))


def as_latex(document: Document) -> str:
    """LaTeX to paste into a paper, under a few lines on whatever it needs."""
    markup = _Markup(
        escape=escape_latex,
        table=_booktabs,
        verbatim=_typewritten,
        title="\\noindent\\textbf{%s}\n\n",
        line_break="\n",
    )
    body = "\n\n".join(markup.parts(document))
    preamble = ""
    if "\\toprule" in body:
        preamble += BOOKTABS_REMINDER
    if "\\unichar" in body:
        preamble += UNICHAR_FALLBACK
    return preamble + body


def as_html(document: Document) -> str:
    """A fragment of HTML, with a `div` for each part."""
    markup = _Markup(
        escape=html.escape,
        table=lambda sheet: _table(sheet, "unsafehtml", html.escape),
        verbatim=_preformatted,
        title="<b>%s</b>",
        line_break="<br>",
    )
    return "\n".join(f"<div>{part}</div>" for part in markup.parts(document))


def as_csv(sheet: Sheet) -> str:
    """Numbers keep all their digits. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in [sheet.header, *sheet.rows]:
        writer.writerow([_csv_cell(value) for value in row])
    return text.getvalue()


def _csv_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    if text.lstrip().startswith(FORMULA_MARKS):
        return "'" + text
    return text


def as_json(value: object) -> str:
    """Strict JSON: a NaN is an error here, since other programs could not read it."""
    return json.dumps(value, indent=2, allow_nan=False)


FORMATS: dict[str, Callable[[Any], str]] = {
    "text": lambda report: as_text(report.document()),
    "json": lambda report: as_json(report.to_dict()),
    "markdown": lambda report: as_markdown(report.document()),
    "latex": lambda report: as_latex(report.document()),
}


class Report(ABC):
    """A result that can be written in every format, and shows as tables in a notebook."""

    @abstractmethod
    def to_dict(self) -> Any:
        """What the JSON format holds."""

    @abstractmethod
    def document(self) -> Document:
        """The paragraphs and tables that every other format shows."""

    def render(self, output_format: str = "text") -> str:
        """The report as text, json, markdown or latex."""
        write = choose(FORMATS, output_format, "format")
        return write(self)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return as_html(self.document())


@dataclass(frozen=True, repr=False)
class Summary(Report):
    """A report with no structure of its own: `data` is its JSON form, and `parts` its document."""

    data: Any
    parts: Document

    @classmethod
    def of(cls, sheet: Sheet, *after: str) -> "Summary":
        """A report of one table and the paragraphs after it. Its JSON form is the table's records."""
        return cls(sheet.records(), [sheet, *after])

    def to_dict(self) -> Any:
        return self.data

    def document(self) -> Document:
        return self.parts
