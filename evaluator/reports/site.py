"""The files of the site: the page, results.json, and the tables for a paper."""

import json
from collections.abc import Sequence

from sharedtask.core.document import as_csv, as_latex, as_markdown
from sharedtask.evaluator.board import BoardData
from sharedtask.evaluator.reports.boards import Board
from sharedtask.evaluator.reports.methods import methods
from sharedtask.evaluator.reports.tables import paper_table, results_sheet


def site_files(
    boards: Sequence[BoardData], *, title: str = "", figures: bool = False, of_a_competition: bool = False
) -> dict[str, bytes]:
    """The boards are as the public may see them. In a competition, or among several, each has a subfolder."""
    from sharedtask.evaluator.reports.page import render_page

    with_tables = [(board, table_files(board)) for board in boards]
    files: dict[str, bytes] = {}
    for board, tables in with_tables:
        own = tables | {"results.json": results_json(board)}
        if figures and board.rows:
            from sharedtask.evaluator.reports.figures import figure_files

            own |= figure_files(board)
        folder = f"{board.task.name}/" if of_a_competition or len(boards) > 1 else ""
        files |= {folder + name: content for name, content in own.items()}
    page = render_page(with_tables, title or _usual_title(boards), of_a_competition=of_a_competition)
    files["index.html"] = page.encode(errors="replace")
    return files


def _usual_title(boards: Sequence[BoardData]) -> str:
    if len(boards) > 1:
        return "Results"
    return boards[0].task.title or boards[0].task.name


def table_files(board: BoardData) -> dict[str, bytes]:
    """The ranking and the methods paragraph, in each format."""
    if not board.rows:
        return {}
    table = paper_table(board)
    method = [methods(board)]
    texts = {
        "results.csv": as_csv(results_sheet(board)),
        "results.md": as_markdown(table) + "\n",
        "results.tex": as_latex(table) + "\n",
        "methods.md": as_markdown(method) + "\n",
        "methods.tex": as_latex(method) + "\n",
    }
    return {name: text.encode() for name, text in texts.items()}


def results_json(board: BoardData) -> bytes:
    """A line for each row and pair: easy to read and to diff, and far quicker to write than indented JSON."""
    encode = json.JSONEncoder(allow_nan=False).encode
    fields = []
    for key, value in Board.of(board).to_dict().items():
        if isinstance(value, list) and value:
            lines = ",\n ".join(map(encode, value))
            fields.append(f'"{key}": [\n {lines}\n]')
        else:
            fields.append(f'"{key}": {encode(value)}')
    body = ",\n".join(fields)
    return f"{{\n{body}\n}}\n".encode()
