"""Keeping users' text from being read as markup, or as a command to a terminal."""

import re

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
FIGURE = re.compile(r"[-+<\[ \d.,\]%–*†]*")
"""A cell that holds only numbers, such as a score with its interval and its marks."""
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
    "²": r"\textsuperscript{2}",
}
OUTSIDE_LATEX_FONTS = r"[^ -~À-ÏÑ-Ýß-ïñ-ýÿ]"
MARKDOWN_MARKS = (
    r"[\\`*\[\]|<>~$&#!@]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore, unless it is inside a word.
    r"|:(?=//)"  # The colon that would make an address a link.
)


def without_controls(text: str) -> str:
    """The text with a space for each character that breaks a line, moves a cursor or reorders other text."""
    return CONTROL.sub(" ", text)


def escape_markdown(text: str) -> str:
    """The text with a backslash before each mark. A figure's brackets are harmless, and are left as they are."""
    if FIGURE.fullmatch(text) and "*" not in text:
        return text
    return re.sub(MARKDOWN_MARKS, lambda mark: "\\" + mark[0], text)


def escape_latex(text: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so those go through a macro that a paper can redefine."""
    escaped = "".join(LATEX.get(character, character) for character in text)
    return re.sub(OUTSIDE_LATEX_FONTS, _unichar, escaped)


def _unichar(match: re.Match[str]) -> str:
    code_point = ord(match[0])
    return rf"\unichar{{{code_point:04X}}}"
