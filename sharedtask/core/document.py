"""What a report is made of, and the formats that it can be written in. In every format, users' text stays text."""

import csv
import html
import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sharedtask.core.errors import choose
from sharedtask.core.files import readable


@dataclass(frozen=True)
class Sheet:
    """A table. Floats are shown to four decimals and None as an empty cell."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""

    def records(self) -> list[dict[str, object]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    def without_empty_columns(self) -> "Sheet":
        used = [n for n in range(len(self.header)) if any(row[n] not in (None, "") for row in self.rows)]
        return Sheet([self.header[n] for n in used], [[row[n] for n in used] for row in self.rows], self.title)


class Verbatim(str):
    """Lines of a file, to be shown as they are."""


Document = Sequence[str | Sheet]
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
FIGURE = re.compile(r"[-+<\[ \d.,\]%–*†]*")
LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "†": r"\dag{}",
    "±": r"$\pm$",
}


def printable(value: object) -> str:
    """One line, without the control characters that would move a terminal's cursor or reorder other text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4f}"
    if value is None:
        return ""
    return CONTROL.sub(" ", readable(str(value)))


def _markdown(text: str) -> str:
    if FIGURE.fullmatch(text) and "*" not in text:
        return text
    return re.sub(r"[\\`*\[\]|<>~$&#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", lambda mark: "\\" + mark[0], text)


def _latex(text: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so those go through a macro that a paper can redefine."""
    escaped = "".join(LATEX.get(character, character) for character in text)
    return re.sub(r"[^ -~À-ÏÑ-Ýß-ïñ-ýÿ]", lambda mark: rf"\unichar{{{ord(mark[0]):04X}}}", escaped)


def _table(sheet: Sheet, style: str, escape: Callable[[str], str]) -> str:
    from tabulate import tabulate

    cells = [[printable(value) for value in row] for row in sheet.rows]
    align = ["right" if all(map(FIGURE.fullmatch, column)) else "left" for column in zip(*cells, strict=True)]
    rows, header = [list(map(escape, row)) for row in cells], [escape(printable(name)) for name in sheet.header]
    return tabulate(rows, header, style, colalign=align or None, disable_numparse=True)


def _booktabs(sheet: Sheet) -> str:
    rules = iter([r"\toprule", r"\midrule", r"\bottomrule"])
    return re.sub(r"(?m)^\\hline$", lambda _: next(rules), _table(sheet, "latex_raw", _latex))


def _written(
    document: Document,
    escape: Callable[[str], str],
    table: Callable[[Sheet], str],
    title: str,
    line: str,
    code: Callable[[list[str]], str],
) -> Iterator[str]:
    """Each part in one format, given its escaping, its tables, a template for titles, its line break and its code."""
    for part in document:
        if isinstance(part, Sheet):
            yield (title % escape(printable(part.title)) if part.title else "") + table(part)
        elif isinstance(part, Verbatim):
            yield code(["\t".join(map(printable, text.split("\t"))) for text in part.removesuffix("\n").split("\n")])
        else:
            yield line.join(escape(printable(text)) for text in part.split("\n"))


def _indented(lines: list[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def as_text(document: Document) -> str:
    return "\n\n".join(_written(document, str, partial(_table, style="simple", escape=str), "%s\n", "\n", _indented))


def as_markdown(document: Document) -> str:
    table = partial(_table, style="pipe", escape=_markdown)
    return "\n\n".join(_written(document, _markdown, table, "**%s**\n\n", "  \n", _indented))


def as_latex(document: Document) -> str:
    def code(lines: list[str]) -> str:
        return "\n\n".join(f"\\texttt{{{_latex(printable(line))}}}" for line in lines)

    body = "\n\n".join(_written(document, _latex, _booktabs, "\\noindent\\textbf{%s}\n\n", "\n", code))
    fallback = '% With XeLaTeX or LuaLaTeX and a fitting font: \\newcommand{\\unichar}[1]{\\symbol{"#1}}\n'
    fallback += "\\providecommand{\\unichar}[1]{{\\tiny[U+#1]}}\n"
    return "% Needs \\usepackage{booktabs}\n" * ("\\toprule" in body) + fallback * ("\\unichar" in body) + body


def as_html(document: Document) -> str:
    def code(lines: list[str]) -> str:
        return f"<pre>{html.escape(_indented(lines))}</pre>"

    table = partial(_table, style="unsafehtml", escape=html.escape)
    return "\n".join(f"<div>{part}</div>" for part in _written(document, html.escape, table, "<b>%s</b>", "<br>", code))


def as_csv(sheet: Sheet) -> str:
    """Numbers keep all their digits. Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: object) -> object:
        text = printable(value) if isinstance(value, str) else None
        return value if text is None else "'" * text.lstrip().startswith(("=", "+", "-", "@")) + text

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(cell, row) for row in [sheet.header, *sheet.rows])
    return text.getvalue()


def as_json(value: object) -> str:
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
    def to_dict(self) -> Any: ...

    @abstractmethod
    def document(self) -> Document: ...

    def render(self, output_format: str = "text") -> str:
        return choose(FORMATS, output_format, "format")(self)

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
        return cls(sheet.records(), [sheet, *after])

    def to_dict(self) -> Any:
        return self.data

    def document(self) -> Document:
        return self.parts
