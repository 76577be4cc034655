"""What a reader sees of index.html, as lines of text."""

from html.parser import HTMLParser

# Classes and titles carry verdicts, styles place the ticks and bars, and the rest draw the significance matrix.
KEPT_ATTRIBUTES = {"class", "title", "style", "hidden", "href", "data-sort", "d", "transform", "x", "y"}
STRUCTURE = {"tr", "table"}
TEXT_WRAPPERS = {"bdi"}
DIRECTION_MARKS = str.maketrans("", "", "\u2068\u2069")


class Outline(HTMLParser):
    def __init__(self):
        super().__init__()
        self.lines = []
        self.in_code = False

    def handle_starttag(self, tag, attributes):
        is_data = ("type", "application/json") in attributes  # The pair picker shows these figures.
        self.in_code = tag in ("style", "script") and not is_data
        if self.in_code or tag in TEXT_WRAPPERS:
            return
        kept = [describe(name, value) for name, value in attributes if name in KEPT_ATTRIBUTES]
        opening = " ".join([tag, *kept])
        self.lines.append(f"<{opening}>")

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, data):
        words = data.translate(DIRECTION_MARKS).split()
        if words and not self.in_code:
            self.lines[-1] = " ".join([self.lines[-1], *words])


def describe(name, value):
    if value is None:
        return name
    if value.startswith("data:"):
        return f"{name}=data:"
    return f'{name}="{value}"'


def says_something(line):
    is_bare_tag = " " not in line
    return not is_bare_tag or line.strip("<>") in STRUCTURE


def visible_text(html):
    """One element to a line."""
    outline = Outline()
    outline.feed(html)
    outline.close()
    lines = filter(says_something, outline.lines)
    return "\n".join(lines) + "\n"
