"""Sections, tables and pictures as a LaTeX article that compiles, and as Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sharedtask.core.document import UNICHAR_FALLBACK, Sheet, as_latex, as_markdown, printable
from sharedtask.core.escaping import escape_latex

ROWS_ON_A_PAGE = 42
COLUMNS_ON_A_PAGE = 10
PREAMBLE = r"""\documentclass{article}
\usepackage{booktabs,graphicx}
\addtolength{\textwidth}{4cm}\addtolength{\hoffset}{-2cm}
\addtolength{\textheight}{4cm}\addtolength{\voffset}{-2cm}
% A table or a figure under its caption, made smaller if it is wider than the page.
\newsavebox{\shownbox}
\newcommand{\shown}[2]{\par\medskip\noindent\sbox{\shownbox}{#2}%
  \begin{minipage}{\linewidth}\centering\textbf{#1}\par\smallskip
  \ifdim\wd\shownbox>\linewidth\resizebox{\linewidth}{!}{\usebox{\shownbox}}\else\usebox{\shownbox}\fi
  \end{minipage}\par\medskip}
"""


class Heading(NamedTuple):
    """The start of a section."""

    text: str


class Table(NamedTuple):
    """`name` goes into that of its file. If it is cut to fit pages, each piece repeats its first `keys` columns.

    One that `is_whole` keeps its columns together.
    """

    name: str
    sheet: Sheet
    keys: int = 1
    is_whole: bool = False


class Picture(NamedTuple):
    """`files` has its content by suffix."""

    name: str
    caption: str
    files: dict[str, bytes]


Block = Heading | Table | Picture | str


def manuscript_files(title: str, blocks: Sequence[Block]) -> dict[str, bytes]:
    """overview.tex and overview.md, with each table and picture in a file of its own for a paper to include."""
    files: dict[str, bytes] = {}
    latex = [
        PREAMBLE + UNICHAR_FALLBACK,
        f"\\title{{{_escaped(title)}}}\\author{{}}\\date{{}}",
        r"\begin{document}\maketitle",
    ]
    markdown = [f"# {as_markdown([title])}"]
    for block in blocks:
        if isinstance(block, Heading):
            latex.append(f"\\section*{{{_escaped(block.text)}}}")
            markdown.append(f"## {as_markdown([block.text])}")
        elif isinstance(block, Table):
            latex += [_add_table(block.name, piece, files) for piece in _pieces(block)]
            markdown.append(as_markdown([block.sheet]))
        elif isinstance(block, Picture):
            stem = _free_stem("figures", block.name, files)
            files |= {stem + suffix: content for suffix, content in block.files.items()}
            latex.append(_shown(block.caption, f"\\includegraphics{{{stem}.pdf}}"))
            markdown.append(f"![{as_markdown([block.caption])}]({stem}.png)")
        else:
            latex.append(r"\noindent " + _escaped(block))
            markdown.append(as_markdown([block]))
    latex.append(r"\end{document}")
    texts = {"overview.tex": latex, "overview.md": markdown}
    return files | {name: ("\n\n".join(parts) + "\n").encode(errors="replace") for name, parts in texts.items()}


def _escaped(text: str) -> str:
    return escape_latex(printable(text))


def _shown(caption: str, content: str) -> str:
    return f"\\shown{{{_escaped(caption)}}}{{{content}}}"


def _add_table(name: str, sheet: Sheet, files: dict[str, bytes]) -> str:
    """Add the table's file, and give the LaTeX that shows it."""
    stem = _free_stem("tables", name, files)
    files[f"{stem}.tex"] = (as_latex([replace(sheet, title="")]) + "\n").encode(errors="replace")
    return _shown(sheet.title, f"\\small\\input{{{stem}.tex}}")


def _free_stem(folder: str, name: str, files: dict[str, bytes]) -> str:
    """A path that LaTeX can take whatever the name was, and that no file has yet."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.casefold()).strip("-")
    taken = {path.rpartition(".")[0] for path in files}
    stem = f"{folder}/{plain}"
    number = 1
    while stem in taken:
        number += 1
        stem = f"{folder}/{plain}-part{number}"
    return stem


def _pieces(table: Table) -> Iterator[Sheet]:
    """The table in pieces that each fit a page."""
    sheet = table.sheet
    width = len(sheet.header)
    step = width if table.is_whole else COLUMNS_ON_A_PAGE
    title = sheet.title
    for first in range(table.keys, max(width, table.keys + 1), step):
        columns = [*range(table.keys), *range(first, min(first + step, width))]
        header = [sheet.header[column] for column in columns]
        for top in range(0, len(sheet.rows), ROWS_ON_A_PAGE):
            rows = [[row[column] for column in columns] for row in sheet.rows[top : top + ROWS_ON_A_PAGE]]
            yield replace(sheet, header=header, rows=rows, title=title)
            title = f"{sheet.title} (continued)"
