"""When a run was sent, as spreadsheets, forms and mail programs write it."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from sharedtask.core.errors import refuse
from sharedtask.tasks.phases import zone

DATE_ORDERS = ("dmy", "mdy", "ymd")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
ABBREVIATIONS = {
    **{"UTC": 0, "GMT": 0, "UT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PDT": -7, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "AOE": -12},
}
"""Hours from UTC. IST, CST, PST and BST each name several zones, so they are read only as the phase's own."""
NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")
OFFSET = re.compile(r"(?:GMT|UTC)? ?(?P<sign>[+−-])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?(?: \(.*\))?", re.IGNORECASE)
WITH_OFFSET = re.compile(rf"(?P<clock>.*\d:\d\d(?:\.\d+)?(?: ?[ap]m)?) ?(?P<name>{OFFSET.pattern})", re.IGNORECASE)
ZONE_NAME = re.compile(r"(?P<clock>.*\d(?: ?[ap]m)?) ?(?![ap]m$)(?P<name>[a-z]{1,5}|[a-z]+/[\w/+-]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Sent:
    """`start` has no zone if the list gave none. With `whole_day`, only the day that begins then is known."""

    start: datetime
    whole_day: bool = False

    @property
    def end(self) -> datetime:
        if self.whole_day:
            return self.start + timedelta(days=1, microseconds=-1)
        return self.start

    def in_zone(self, local: tzinfo) -> "Sent":
        if self.start.tzinfo:
            return self
        return Sent(self.start.replace(tzinfo=local), self.whole_day)


@dataclass(frozen=True)
class Clock:
    """How to read a list's times. `zones` are those that an abbreviation may stand for.

    Unless a rule `needs_times`, times that cannot be read are left out.
    """

    order: str | None = None
    zones: Sequence[tzinfo] = ()
    needs_times: bool = True


def readings(text: str, zones: Sequence[tzinfo], own_zone: str = "") -> dict[str, Sent]:
    """What a cell means under each order of day, month and year that fits it. It is empty if none does.

    `own_zone` is the zone that its row or column names.
    """
    text = _tidied(text)
    texts = dict.fromkeys(DATE_ORDERS, text)
    if match := NUMERIC_DATE.search(text):
        texts = {order: f"{text[: match.start()]}{day}{text[match.end() :]}" for order, day in _days(match).items()}
    times = {each: _read(each, zones) for each in set(texts.values())}
    found = {order: sent for order, each in texts.items() if (sent := times[each])}
    if own_zone:
        return {order: sent.in_zone(_named_zone(own_zone, sent.start, zones)) for order, sent in found.items()}
    return found


def _tidied(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text[:200]).split())
    text = re.sub(r"(?i)(?<![a-z])([ap])\. ?m\.?", r"\1m", text)
    text = re.sub(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?", r"\1/\2/\3 ", text).strip()
    text = re.sub(r"(:\d\d) ([A-Z]{3,4}) (\d{4})$", r"\1 \3 \2", text)  # As `date` prints it.
    text = re.sub(r"(?<=\d{4}), ", " ", text)
    return re.sub(r"(?<=\d{4} )(\d\d?)[.h](\d\d)(?:\.(\d\d))?\b(?![./-]\d)", _with_colons, text)


def _with_colons(time_of_day: re.Match[str]) -> str:
    """For 14.05.30 and 14h05."""
    return ":".join(filter(None, time_of_day.groups()))


def _days(match: re.Match[str]) -> dict[str, date]:
    first, mark, second, third = match.groups()
    year = int(third) if len(third) == 4 else 2000 + int(third)
    fields = {"dmy": (year, int(second), int(first))}
    if mark != ".":  # No locale writes the month first with dots.
        fields["mdy"] = (year, int(first), int(second))
    now = date.today().year
    if len(third) == 2 and abs(2000 + int(first) - now) < abs(year - now):
        fields["ymd"] = (2000 + int(first), int(second), int(third))
    days = {}
    for order, numbers in fields.items():
        with suppress(ValueError):
            days[order] = date(*numbers)
    return days


def _read(text: str, zones: Sequence[tzinfo]) -> Sent | None:
    try:
        sent = _as_number(text) or _as_iso(text) or _with_its_zone(text, zones)
    except (ValueError, OverflowError):
        return None
    return sent if 1990 < sent.start.year < 2200 else None


def _as_number(text: str) -> Sent | None:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return Sent(SPREADSHEET_EPOCH + timedelta(seconds=seconds), whole_day=text.isdecimal())
    if re.fullmatch(r"1\d{9}(\.\d+|\d{3})?", text):
        return Sent(datetime.fromtimestamp(int(text[:10]), UTC))
    return None


def _as_iso(text: str) -> Sent | None:
    try:
        return Sent(datetime.fromisoformat(text), whole_day=len(text) <= len("2027-01-31"))
    except ValueError:
        return None


def _with_its_zone(text: str, zones: Sequence[tzinfo]) -> Sent:
    """The zone is taken off first, since dateutil reads GMT+5 as five hours behind, and most names as nothing."""
    if match := WITH_OFFSET.fullmatch(text) or ZONE_NAME.fullmatch(text):
        sent = _local(match["clock"])
        return sent.in_zone(_named_zone(match["name"], sent.start, zones))
    return _local(text)


def _local(text: str) -> Sent:
    """Reading it over two different defaults shows which fields it lacks."""
    from dateutil.parser import parse

    one = parse(text, default=datetime(2000, 1, 1, 0), tzinfos=_no_zone)
    other = parse(text, default=datetime(2004, 3, 2, 1), tzinfos=_no_zone)
    if one.date() != other.date():
        raise ValueError(text)
    return Sent(one, whole_day=one.hour != other.hour)


def _no_zone(name: str | None, offset: int | None) -> None:
    if name or offset is not None:
        raise ValueError(name)


def _named_zone(name: str, moment: datetime, zones: Sequence[tzinfo]) -> tzinfo:
    if match := OFFSET.fullmatch(name):
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        if offset >= timedelta(days=1):
            raise refuse("the offset from UTC is a day or more", "Write it like +05:30")
        return timezone(offset if match["sign"] == "+" else -offset)
    if "/" in name:
        return zone(name)
    for local in zones:
        if local.tzname(moment.replace(tzinfo=None)) == name.upper():
            return local
    if name.upper() not in ABBREVIATIONS:
        raise refuse(f"{name} does not name one time zone", "Say which it is with --timezone, such as Asia/Kolkata")
    return timezone(timedelta(hours=ABBREVIATIONS[name.upper()]))
