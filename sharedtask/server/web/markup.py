"""The templates' environment: Markdown that stays inert, times, and sentences."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from sharedtask.core.document import printable
from sharedtask.core.errors import count
from sharedtask.core.figures import figure
from sharedtask.server.rules.jobs import board_address
from sharedtask.tasks.phases import ZONES

HEADINGS_ABOVE = 1
LOWEST_HEADING = 6
_markdown = MarkdownIt("js-default").disable("image")  # It escapes HTML, and refuses links that run scripts.


def markdown(text: str) -> Markup:
    """Its headings go below the page's own."""
    tokens = _markdown.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + HEADINGS_ABOVE, LOWEST_HEADING)}"
    return Markup(_markdown.renderer.render(tokens, _markdown.options, {}))


def zone_name(zone: tzinfo) -> str:
    return "AoE" if zone is ZONES["aoe"] else str(zone)


def when(moment: datetime, zone: tzinfo = UTC) -> Markup:
    """A time in this zone. The page's script shows it in the reader's own."""
    local = moment.astimezone(zone)
    text = f"{local.day} {local:%b %Y, %H:%M} {zone_name(zone)}"
    return Markup('<time datetime="{}">{}</time>').format(moment.astimezone(UTC).isoformat(timespec="seconds"), text)


def roughly(span: timedelta) -> str:
    """Rounded down, so that nobody counts on time that they do not have."""
    minutes = int(span.total_seconds() // 60)
    if span.days >= 2:
        return count(span.days, "day")
    if minutes >= 120:
        return count(minutes // 60, "hour")
    if minutes >= 1:
        return count(minutes, "minute")
    return "under a minute"


def sentence(text: object) -> str:
    """A message with a capital and a full stop."""
    words = printable(text)
    ending = "" if words.endswith((".", "?")) else "."
    return words[:1].upper() + words[1:] + ending


def environment(**options: Any) -> jinja2.Environment:
    options.update(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates = jinja2.Environment(**options)
    templates.filters.update(markdown=markdown, when=when, roughly=roughly, sentence=sentence, printable=printable)
    templates.filters.update(figure=figure)
    templates.globals.update(count=count, board_address=board_address)
    return templates
