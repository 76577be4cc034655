"""Saving matplotlib figures, with the same bytes each time."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNDATED: dict[str, dict[str, None]] = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@contextmanager
def drawing() -> Iterator[None]:
    """Names are text, never mathtext. A glyph that the font lacks is drawn as a box."""
    import matplotlib

    style: Any = {"text.parse_math": False, "font.size": 8, "pdf.fonttype": 42}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def figure_bytes(figure: "Figure", suffix: str) -> bytes:
    """The figure as a file with this suffix."""
    file = io.BytesIO()
    figure.savefig(file, format=suffix[1:], dpi=200, bbox_inches="tight", metadata=UNDATED[suffix])
    return file.getvalue()
