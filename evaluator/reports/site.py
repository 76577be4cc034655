"""The files of the site: the page, results.json, and the tables for a paper."""

import json
from collections.abc import Sequence

from sharedtask.core.document import as_csv, as_latex, as_markdown
from sharedtask.evaluator.board import Board
from sharedtask.evaluator.reports.boards import paper_table, results_sheet
from sharedtask.evaluator.reports.wording import methods


def site_files(boards: Sequence[Board], *, title: str = "", figures: bool = False) -> dict[str, bytes]:
    """The boards are those that the public may see. With several, each has a subfolder for its files."""
    from sharedtask.evaluator.reports.page import render_page

    tables = [_tables(board) for board in boards]
    files: dict[str, bytes] = {}
    for board, own in zip(boards, tables, strict=True):
        own = own | {"results.json": _json(board)}
        if figures and board.rows:
            from sharedtask.evaluator.reports.figures import figure_files

            own |= figure_files(board)
        files |= {f"{board.task.name}/" * (len(boards) > 1) + name: content for name, content in own.items()}
    title = title or (boards[0].task.title or boards[0].task.name if len(boards) == 1 else "Results")
    files["index.html"] = render_page(list(zip(boards, tables, strict=True)), title).encode(errors="replace")
    return files


def _tables(board: Board) -> dict[str, bytes]:
    if not board.rows:
        return {}
    table, method = paper_table(board), [methods(board)]
    texts = {
        "results.csv": as_csv(results_sheet(board)),
        "results.md": as_markdown(table) + "\n",
        "results.tex": as_latex(table) + "\n",
        "methods.md": as_markdown(method) + "\n",
        "methods.tex": as_latex(method) + "\n",
    }
    return {name: text.encode() for name, text in texts.items()}


def _json(board: Board) -> bytes:
    """A line for each row and pair: easy to read and to diff, and far quicker to write than indented JSON."""
    encode = json.JSONEncoder(allow_nan=False).encode
    fields = (
        f'"{key}": [\n ' + ",\n ".join(map(encode, value)) + "\n]"
        if isinstance(value, list) and value
        else f'"{key}": {encode(value)}'
        for key, value in board.to_dict().items()
    )
    return ("{\n" + ",\n".join(fields) + "\n}\n").encode()
