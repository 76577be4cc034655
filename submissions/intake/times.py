"""When a run was sent, as spreadsheets, forms and mail programs write it."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.tasks.phases import zone

DATE_ORDERS = ("dmy", "mdy", "ymd")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
SECONDS_IN_A_DAY = 86_400
UNIX_TIME_DIGITS = 10
ISO_DATE_LENGTH = len("2027-01-31")
CENTURY = 2000
"""What is added to a year of two digits."""
PLAUSIBLE_YEARS = range(1991, 2200)
"""A time outside these years is some other number, misread."""
LONGEST_TIME = 200
"""The rest of a longer cell is ignored, which bounds the work of the patterns below."""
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
        """The last moment at which the run may have been sent."""
        if self.whole_day:
            return self.start + timedelta(days=1, microseconds=-1)
        return self.start

    def in_zone(self, local: tzinfo) -> "Sent":
        """This time, taken to be in `local` unless it has a zone of its own."""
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


def times_by_order(text: str, zones: Sequence[tzinfo], own_zone: str = "") -> dict[str, Sent]:
    """What a cell means under each order of day, month and year that fits it. It is empty if none does.

    `own_zone` is the zone that its row or column names.
    """
    texts = _texts_by_order(_tidied(text))
    times = {each: _read(each, zones) for each in set(texts.values())}  # Most often the texts are all one.
    found = {}
    for order, each in texts.items():
        sent = times[each]
        if sent is None:
            continue
        if own_zone:
            sent = sent.in_zone(_named_zone(own_zone, sent.start, zones))
        found[order] = sent
    return found


def _texts_by_order(text: str) -> dict[str, str]:
    """The text under each order, with a date such as 03/04/2027 rewritten in ISO form."""
    match = NUMERIC_DATE.search(text)
    if match is None:
        return dict.fromkeys(DATE_ORDERS, text)
    before = text[: match.start()]
    after = text[match.end() :]
    return {order: f"{before}{day}{after}" for order, day in _days(match).items()}


def _tidied(text: str) -> str:
    """The text with local habits of writing a time turned into forms that the parsers know."""
    text = unicodedata.normalize("NFKC", text[:LONGEST_TIME])
    text = " ".join(text.split())
    text = re.sub(r"(?i)(?<![a-z])([ap])\. ?m\.?", r"\1m", text)  # a.m. and p. m.
    text = re.sub(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?", r"\1/\2/\3 ", text).strip()
    text = re.sub(r"(:\d\d) ([A-Z]{3,4}) (\d{4})$", r"\1 \3 \2", text)  # As `date` prints it.
    text = re.sub(r"(?<=\d{4}), ", " ", text)  # A comma after the year.
    return re.sub(r"(?<=\d{4} )(\d\d?)[.h](\d\d)(?:\.(\d\d))?\b(?![./-]\d)", _with_colons, text)


def _with_colons(time_of_day: re.Match[str]) -> str:
    """For 14.05.30 and 14h05."""
    return ":".join(filter(None, time_of_day.groups()))


def _days(match: re.Match[str]) -> dict[str, date]:
    """The date that three numbers give under each order that makes one."""
    first, mark, second, third = match.groups()
    has_short_year = len(third) == 2
    year = int(third)
    if has_short_year:
        year += CENTURY
    fields = {"dmy": (year, int(second), int(first))}
    if mark != ".":  # No locale writes the month first with dots.
        fields["mdy"] = (year, int(first), int(second))
    this_year = date.today().year
    year_if_first = CENTURY + int(first)
    is_first_nearer = abs(year_if_first - this_year) < abs(year - this_year)
    if has_short_year and is_first_nearer:
        fields["ymd"] = (year_if_first, int(second), int(third))
    days = {}
    for order, numbers in fields.items():
        with suppress(ValueError):
            days[order] = date(*numbers)
    return days


def _read(text: str, zones: Sequence[tzinfo]) -> Sent | None:
    try:
        sent = _parsed(text, zones)
    except (ValueError, OverflowError):
        return None
    if sent.start.year not in PLAUSIBLE_YEARS:
        return None
    return sent


def _parsed(text: str, zones: Sequence[tzinfo]) -> Sent:
    if sent := _as_number(text):
        return sent
    if sent := _as_iso(text):
        return sent
    return _with_its_zone(text, zones)


def _as_number(text: str) -> Sent | None:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        seconds = round(days * SECONDS_IN_A_DAY)
        return Sent(SPREADSHEET_EPOCH + timedelta(seconds=seconds), whole_day=text.isdecimal())
    if re.fullmatch(r"1\d{9}(\.\d+|\d{3})?", text):
        return Sent(datetime.fromtimestamp(int(text[:UNIX_TIME_DIGITS]), UTC))
    return None


def _as_iso(text: str) -> Sent | None:
    try:
        return Sent(datetime.fromisoformat(text), whole_day=len(text) <= ISO_DATE_LENGTH)
    except ValueError:
        return None


def _with_its_zone(text: str, zones: Sequence[tzinfo]) -> Sent:
    """The zone is taken off first, since dateutil reads GMT+5 as five hours behind, and most names as nothing."""
    match = WITH_OFFSET.fullmatch(text) or ZONE_NAME.fullmatch(text)
    if match is None:
        return _local(text)
    sent = _local(match["clock"])
    return sent.in_zone(_named_zone(match["name"], sent.start, zones))


def _local(text: str) -> Sent:
    """Reading it over two different defaults shows which fields it lacks."""
    from dateutil.parser import parse

    one = parse(text, default=datetime(2000, 1, 1, 0), tzinfos=_no_zone)
    other = parse(text, default=datetime(2004, 3, 2, 1), tzinfos=_no_zone)
    if one.date() != other.date():
        raise ValueError(text)
    return Sent(one, whole_day=one.hour != other.hour)


def _no_zone(name: str | None, offset: int | None) -> None:
    """Stop dateutil at any zone that is left in the text, so that it guesses none."""
    if name or offset is not None:
        raise ValueError(name)


def _named_zone(name: str, moment: datetime, zones: Sequence[tzinfo]) -> tzinfo:
    """The zone of an offset, a full name, or an abbreviation, which is first tried as that of one of `zones`."""
    if match := OFFSET.fullmatch(name):
        return _offset_zone(match)
    if "/" in name:
        return zone(name)
    abbreviation = name.upper()
    for local in zones:
        if local.tzname(moment.replace(tzinfo=None)) == abbreviation:
            return local
    if abbreviation not in ABBREVIATIONS:
        remedy = "Say which it is with " + option("timezone") + ", such as Asia/Kolkata"
        raise refuse(f"{name} does not name one time zone", remedy, code="ambiguous-time-zone")
    return timezone(timedelta(hours=ABBREVIATIONS[abbreviation]))


def _offset_zone(match: re.Match[str]) -> tzinfo:
    minutes = match["minutes"] or "0"
    offset = timedelta(hours=int(match["hours"]), minutes=int(minutes))
    if offset >= timedelta(days=1):
        raise refuse("the offset from UTC is a day or more", "Write it like +05:30", code="offset-out-of-range")
    if match["sign"] == "+":
        return timezone(offset)
    return timezone(-offset)
