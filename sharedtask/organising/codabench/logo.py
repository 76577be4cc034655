"""The competition's logo."""

import io

from sharedtask.core.errors import refuse
from sharedtask.reading.source import Blob

FORMATS = ("JPEG", "PNG", "GIF", "WEBP")


def logo_file(logo: Blob | None) -> tuple[str, bytes]:
    """Its name in the bundle, with the suffix of the format that it really has, and its content."""
    from PIL import Image

    if logo is None:
        return "logo.png", _plain_logo()
    try:
        with Image.open(io.BytesIO(logo.data), formats=FORMATS) as image:
            image.load()
            return f"logo.{str(image.format).lower()}", logo.data
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "is not a whole JPEG, PNG, GIF or WebP image, and Codabench takes no other logo"
        raise refuse(cause, "Save it as PNG", logo.name) from error


def _plain_logo() -> bytes:
    """A podium."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (200, 200), "white")
    for left, top in [(25, 85), (77, 40), (129, 125)]:
        ImageDraw.Draw(image).rectangle((left, top, left + 46, 170), fill="#0072b2")
    image.save(content := io.BytesIO(), format="PNG")
    return content.getvalue()
