"""The kind `text`. An answer is a string, and the gold's is a tuple of them where it has several."""

import json
import random
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array, objects
from sharedtask.core.document import Sheet
from sharedtask.core.errors import Problem, count, refuse
from sharedtask.core.wording import Note
from sharedtask.reading.cells import NULL
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.source import Blob
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import AnswerCells, Complaint, Remarks
from sharedtask.tasks.kinds.classification.samples import TOPICS, any_of
from sharedtask.tasks.kinds.files import File, Outline
from sharedtask.tasks.kinds.kind import FEW_GRADES, FILLERS, Kind
from sharedtask.tasks.kinds.plugins.finding import SHIPPED
from sharedtask.tasks.kinds.statistics import FRACTION, ItemValues, Metric, Statistics, mean_of
from sharedtask.tasks.kinds.text.reading import LISTED, TextForms, refuse_lists_as_text, with_lists_marked
from sharedtask.tasks.kinds.vocabulary import Vocabulary
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

USUAL_NAMES = (
    dict.fromkeys(["question", "source", "src", "input", "prompt", "document", "article"], "text")
    | dict.fromkeys(["answer", "answers", "target", "translation", "summary", "hypothesis", "hyp"], "label")
    | dict.fromkeys(["reference", "references", "ref", "refs"], "gold")
)
METRICS = {
    "exact_match": Metric("exact match", mean_of("exact"), ("exact", "items"), FRACTION, hits="exact"),
    "token_f1": Metric("token F1", mean_of("token_f1"), ("token_f1", "items"), FRACTION),
}
LINES = Format(type="lines", align="position", columns=("label",), header=False)
BANDS = {"up to 3": 3, "4 to 10": 10, "11 to 25": 25, "over 25": np.inf}
BYTES_FOR_AN_ANSWER = 10_000
ARTICLES = re.compile(r"\b(?:a|an|the)\b")
WITHOUT_PUNCTUATION = str.maketrans("", "", string.punctuation)
SIGNS_OF_A_TABLE = {
    "has a tab": re.compile("\t"),
    "starts with a number and a separator": re.compile(r"^\d+[,;](?!\d{3}\b)"),
    "is a list or an object": re.compile(r"""^(\[?\{|\[)["']"""),
}
FEWEST_QUOTED = 3
SHORTEST_LEAK = 3
NEARLY_ALL = 0.98
CLEARLY_CLOSER = 0.3
FEWEST_SHIFTED = 10
NOT_A_STRING = Complaint("unreadable-answer", "row", "without one string", "Give each item one, which may be empty")
NO_REFERENCES = Complaint("unreadable-answer", "row", "without a string or a list of strings")


def _words(text: str, rule: str) -> list[str]:
    """SQuAD's rule drops case, ASCII punctuation and English articles."""
    if rule == "squad":
        return ARTICLES.sub(" ", text.lower().translate(WITHOUT_PUNCTUATION)).split()
    text = unicodedata.normalize("NFC", text)
    return (text.casefold() if rule == "case" else text).split()


def _token_f1(ours: list[str], theirs: list[str]) -> float:
    if ours == theirs:
        return 1.0
    shared = (Counter(ours) & Counter(theirs)).total()
    return 2 * shared / (len(ours) + len(theirs))


def _references(answer: str | tuple[str, ...]) -> tuple[str, ...]:
    return (answer,) if isinstance(answer, str) else answer


def _one_or_several(references: Sequence[str]) -> str | tuple[str, ...]:
    return references[0] if len(references) == 1 else tuple(references)


class Text(Kind):
    """An item scores by whichever of its references suits the answer best."""

    answer = "a string"
    metrics = METRICS
    usual_plugins = SHIPPED
    keys = ("format.missing", "a list of gold files", "scoring.normalise")
    own_type = "lines"
    could_be_a_score = False
    follows_from_texts = True

    # Reading.

    @property
    def usual_names(self) -> Mapping[str, str]:
        return USUAL_NAMES

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Vocabulary:
        """No cell shows by its content that it is an answer."""
        super().vocabulary(mapping, flag_order)
        vocabulary = Vocabulary(lambda _: False)
        vocabulary.lists = True
        return vocabulary

    def table(self, source: Source, file: File, name: str) -> Table:
        table = read_table(source, file.hints, name, own=TextForms(file))
        if table.origin.encoding_guessed and file.has_answers:
            cause = "is not UTF-8, and its encoding decides what its answers say"
            raise refuse(cause, "Save it as UTF-8", table.name, code="not-utf8")
        return with_lists_marked(table, file)

    def read(self, cell: str) -> str:
        return cell

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array | None:
        column = list(cells.table.columns[cells.column])
        refuse_lists_as_text(cells.table, column)
        answers = [_answer_in(cell, is_run=remarks.is_run) for cell in column]
        is_bad = np.array([answer is None for answer in answers])
        remarks.complain(is_bad, NOT_A_STRING if remarks.is_run else NO_REFERENCES)
        return None if is_bad.any() else objects(answers)

    def with_more_gold(self, golds: Sequence[Array]) -> Array:
        """A blank line in one file is a reference that it lacks."""
        lists = [
            [text for text in chain.from_iterable(map(_references, row)) if text.strip()]
            for row in zip(*golds, strict=True)
        ]
        return self.from_values([own or [""] for own in lists])

    def from_values(self, values: Sequence[Any]) -> Array:
        return objects([value if isinstance(value, str) else _one_or_several(value) for value in values])

    def values(self, answers: Array) -> list[Any]:
        return [answer if isinstance(answer, str) else list(answer) for answer in answers]

    @classmethod
    def outline(cls, blob: Blob, file: File, *, asked: bool) -> Outline | None:
        if not asked:
            return None
        kind = cls(Task("", "text"))
        hints = file.hints._replace(vocabulary=kind.vocabulary())
        form = Format(label=file.label_column, id=file.id_column)
        table = kind.table(blob, file._replace(format=form, hints=hints), blob.name)
        if table.origin.type == "lines":
            return Outline((), LINES, LINES, "a text task: each line of the gold is one answer")
        if not table.origin.written:
            return None
        own = replace(form, delimiter=table.origin.dialect.delimiter if table.origin.dialect else ",", type="delimited")
        has_ids = "id" in map(hints.role_of, table.header or ())
        run = Format(columns=("id", "label")) if has_ids else LINES
        return Outline((), own, run, "a text task: the gold has a numbered column for each reference")

    # Joining and writing.

    def unlike_the_gold(self, gold: Array, answers: Array) -> Problem | None:
        remedy = "Write the answers alone, or add a header that names the columns"
        for what, pattern in SIGNS_OF_A_TABLE.items():
            if len(answers) >= FEWEST_QUOTED and _share_with(pattern, answers) == 1 > 2 * _share_with(pattern, gold):
                return Problem(f"every answer {what}, unlike the gold's", remedy, code="table-as-lines")
        if _is_quoted_as_csv(answers) and not _is_quoted_as_csv(gold):
            cause = "every answer that has a comma is in quote marks, as in CSV"
            return Problem(cause, "Write plain lines", code="table-as-lines")
        return None

    def empty_answers(self, items: Split) -> Array:
        return objects([""] * len(items))

    def bytes_for_answers(self, items: Split) -> int:
        return BYTES_FOR_AN_ANSWER * len(items)

    def official_format(self, form: Format) -> Format:
        names_columns = bool(form.id or form.label) or len(form.columns) > 1 or (bool(form.columns) and form.header)
        if form.type == "lines" or (form.type == "delimited" and not names_columns):
            return replace(form, type="lines", align="position", columns=("label",), header=False, label="")
        return form

    def write(self, answers: Array, form: Format) -> list[Any]:
        if form.is_json:
            return self.values(answers)
        if any(isinstance(answer, tuple) for answer in answers):
            raise refuse(
                "an item has several references", "Write them as .jsonl", code="wrong-output-suffix", usage=True
            )
        return list(answers)

    def own_text(self, form: Format, items: Split, answers: Array | None) -> str:
        lines = (items.texts or ()) if answers is None else [_references(answer)[0] for answer in answers]
        if any("\n" in line or "\r" in line for line in lines):
            cause = "an answer has a line break, and the official form has one answer a line"
            raise refuse(cause, "Take it out", code="line-break-in-answer")
        return "".join(line + "\n" for line in lines)

    def items_suffix(self, items: Split) -> str:
        has_more = items.labels is not None or items.contexts or items.groups or not items.numbered
        if self.task.format.type != "lines" or has_more or not items.texts:
            return ".jsonl"
        return ".jsonl" if any("\n" in text or "\r" in text for text in items.texts) else ".txt"

    # Measuring.

    def for_plugins(self, gold: Array, labels: Array) -> tuple[list[Any], list[Any]]:
        return [list(_references(answer)) for answer in gold], [_references(answer)[0] for answer in labels]

    def _matches(self, gold: Array, labels: Array) -> dict[str, Array]:
        rule = self.task.scoring.normalise
        exact = []
        token_f1 = []
        for references, answer in zip(*self.for_plugins(gold, labels), strict=True):
            ours = _words(answer, rule)
            theirs = [_words(reference, rule) for reference in references]
            exact.append(ours in theirs)
            token_f1.append(max(_token_f1(ours, words) for words in theirs))
        return {"exact": np.array(exact), "token_f1": np.array(token_f1)}

    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> ItemValues:
        if METRICS.keys().isdisjoint(self.metric_names):
            return ItemValues({"items": np.ones(len(gold))})
        return ItemValues(self._matches(gold, labels), {"exact": np.array([0, 1]), "token_f1": np.array([0, 1])})

    def details(self, gold: Array, labels: Array, statistics: Statistics) -> Sequence[Sheet]:
        references, answers = self.for_plugins(gold, labels)
        theirs = np.array([len(own[0].split()) for own in references])
        ours = np.array([len(answer.split()) for answer in answers])
        bands = np.searchsorted(list(BANDS.values()), theirs)
        rows = []
        for band, name in enumerate(BANDS):
            if (inside := bands == band).any():
                means = [float(theirs[inside].mean()), float(ours[inside].mean())]
                rows.append([name, int(inside.sum()), *means, int((ours[inside] == 0).sum())])
        header = ["words in the gold", "items", "mean gold", "mean answer", "empty answers"]
        return [Sheet(header, rows, "Lengths against gold", decimals=1)]

    def suspicions(self, gold: Array, labels: Array) -> Sequence[Note]:
        """Whether many answers in a row are far more like a neighbour's reference than their own."""
        references, answers = self.for_plugins(gold, labels)
        theirs = [set(own[0].casefold().split()) for own in references]
        ours = [set(answer.casefold().split()) for answer in answers]
        own = _likeness(ours, theirs)
        for shifted in (theirs[1:] + theirs[:1], theirs[-1:] + theirs[:-1]):
            gains = _likeness(ours, shifted) - own
            closer = int((gains > CLEARLY_CLOSER).sum())
            recurs = np.convolve(gains > CLEARLY_CLOSER, np.ones(2 * FEWEST_SHIFTED)).max() >= 1.5 * FEWEST_SHIFTED
            if recurs:
                text = f"{count(closer, 'answer')} fit a neighbour's reference far better: is a line out of step?"
                return [Note(text, code="shifted-lines")]
        return ()

    @property
    def alternatives(self) -> Sequence[str]:
        return self.metric_names

    @property
    def usual_secondary(self) -> Sequence[str]:
        return list(METRICS) if self.task.metric in METRICS else ()

    @property
    def signature(self) -> dict[str, str]:
        return self.choices("normalise") if self.task.metric in METRICS else {}

    # Comparing answers.

    def same(self, one: Array, other: Array) -> Array:
        pairs = zip(map(_references, one), map(_references, other), strict=True)
        return np.array([not set(ours).isdisjoint(theirs) for ours, theirs in pairs], dtype=bool)

    def classes(self, answers: Array) -> Array:
        codes = self.codes(answers)
        return codes if codes.max() < FEW_GRADES else np.zeros_like(codes)

    def giveaway(self, split: Split) -> tuple[str, str] | None:
        """An answer may well lie inside its text, but seldom at one end of it."""
        assert split.labels is not None
        answers = [_bare(_references(answer)[0]) for answer in split.labels]
        long_ones = [(row, text) for row, text in enumerate(answers) if text.count(" ") + 1 >= SHORTEST_LEAK]
        for column in filter(None, [split.texts, split.contexts]):
            if self.same(objects(column), split.labels).mean() >= NEARLY_ALL:
                return "texts", "its texts are the answers"
            texts = list(map(_bare, column))
            at_an_end = [
                texts[row].endswith(f" {text}") or texts[row].startswith(f"{text} ") for row, text in long_ones
            ]
            if 2 * sum(at_an_end) > len(split):
                return "texts", "its texts begin or end with their answers"
        pairs = zip(answers, map(_bare, split.ids), strict=True)
        if 2 * sum(len(text) >= SHORTEST_LEAK and f" {text} " in f" {name} " for text, name in pairs) > len(split):
            return "ids", "its ids spell out their own answers"
        return None

    # Made-up data.

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        return objects([_phrase(generator.random) for _ in range(items)])

    def sample_items(self, name: str, items: int) -> tuple[Array, list[str]]:
        """The answer is the text's words in the other order."""
        draw = random.Random(name).random
        answers = [_phrase(draw) for _ in range(items)]
        return objects(answers), [" ".join(reversed(answer.split())) for answer in answers]

    def trivial_answer(self, known: Array) -> Array:
        return objects([_references(super().trivial_answer(known)[0])[0]])

    def spoken(self, value: Any) -> str:
        return "the commonest answer"


def _answer_in(cell: str, *, is_run: bool) -> str | tuple[str, ...] | None:
    """None for a cell that is no answer. SQuAD has its references under "text", and none for "no answer"."""
    if cell == NULL:
        return None
    if not cell.startswith(LISTED):
        return cell
    try:
        entries = json.loads(cell.removeprefix(LISTED))
    except (ValueError, RecursionError):
        return None
    if isinstance(entries, dict):
        entries = _text_of(entries)
    if not isinstance(entries, list):
        return entries if isinstance(entries, str) else None
    texts: list[Any] = [_text_of(entry) if isinstance(entry, dict) else entry for entry in entries] or [""]
    if not all(isinstance(text, str) and text != NULL for text in texts) or (is_run and len(texts) > 1):
        return None
    return _one_or_several(texts)


def _text_of(record: dict[str, Any]) -> Any:
    """Hugging Face's pipelines have keys such as summary_text."""
    texts = [value for key, value in record.items() if key == "text" or key.endswith("_text")]
    return texts[0] if len(texts) == 1 else None


def _share_with(pattern: re.Pattern[str], answers: Array) -> float:
    return sum(bool(pattern.search(_references(answer)[0])) for answer in answers) / len(answers)


def _is_quoted_as_csv(answers: Array) -> bool:
    with_commas = [text for answer in answers if "," in (text := _references(answer)[0])]
    return len(with_commas) >= FEWEST_QUOTED and all(text[0] == text[-1] == '"' for text in with_commas)


def _bare(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _likeness(ours: Sequence[Collection[str]], theirs: Sequence[set[str]]) -> Array:
    return np.array([2 * len(b.intersection(a)) / max(len(a) + len(b), 1) for a, b in zip(ours, theirs, strict=True)])


def _phrase(draw: Callable[[], float]) -> str:
    first, second = (any_of(FILLERS[:3], draw) for _ in range(2))
    return f"{first} {any_of(TOPICS, draw)} and {second} {any_of(TOPICS, draw)}"
