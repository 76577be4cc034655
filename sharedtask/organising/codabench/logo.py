"""The competition's logo."""

import io

from sharedtask.core.errors import refuse
from sharedtask.reading.source import Blob

FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
SIZE = (200, 200)
STEPS = ((25, 85, 71, 170), (77, 40, 123, 170), (129, 125, 175, 170))
"""The left, top, right and bottom of each step of the podium."""
BLUE = "#0072b2"


def logo_file(logo: Blob | None) -> tuple[str, bytes]:
    """Its name in the bundle, with the suffix of the format that it really has, and its content."""
    from PIL import Image

    if logo is None:
        return "logo.png", _default_logo()
    try:
        with Image.open(io.BytesIO(logo.data), formats=FORMATS) as image:
            image.load()
            return f"logo.{str(image.format).lower()}", logo.data
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "is not a whole JPEG, PNG, GIF or WebP image, and Codabench takes no other logo"
        raise refuse(cause, "Save it as PNG", logo.name, code="unreadable-logo") from error


def _default_logo() -> bytes:
    """A podium."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", SIZE, "white")
    drawing = ImageDraw.Draw(image)
    for step in STEPS:
        drawing.rectangle(step, fill=BLUE)
    content = io.BytesIO()
    image.save(content, format="PNG")
    return content.getvalue()
