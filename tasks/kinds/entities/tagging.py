"""Tasks in which an item is a sentence, and an answer has a tag for each of its tokens."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array, objects
from sharedtask.core.errors import Problem, listing
from sharedtask.reading.names import bare_name
from sharedtask.reading.reader import Source
from sharedtask.reading.source import Blob
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import AnswerCells, Complaint, Misfit, Remarks
from sharedtask.tasks.kinds.entities.common import OF_ENTITIES, Marking
from sharedtask.tasks.kinds.entities.conll import TOKEN_NAMES, TokenFiles
from sharedtask.tasks.kinds.entities.counts import Entities, EntityCounts
from sharedtask.tasks.kinds.entities.tags import UNKNOWN, Tagged, Tags, decoded, in_iob2, tags_in, type_in
from sharedtask.tasks.kinds.entities.tokens import BLANK, SPACES, as_text, in_the_golds_sentences, tokens_of
from sharedtask.tasks.kinds.files import File, Outline
from sharedtask.tasks.kinds.nested import is_nested, nested
from sharedtask.tasks.kinds.pieces import in_use, ranges_in
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

USUAL_NAMES = dict.fromkeys(["tokens", "words", *TOKEN_NAMES], "text") | dict.fromkeys(
    ["tag", "tags", "ner", "ner_tags"], "label"
)
TYPES_NAMED = 12
BYTES_FOR_A_TOKEN = 150
WRONG_LENGTH = Complaint(
    "wrong-tag-count",
    "sentence",
    "with more or fewer tags than tokens",
    "Give one tag for each token, not for each subword",
)
BARE_TYPES = Complaint(
    "bare-tags",
    "tag",
    "with a type and no prefix, so that two in a row could be one entity or two",
    'Write B- or I- in front. Or the task can set bare_tags = "joined" or "single" under [scoring]',
)


class Tagging(Marking):
    """An answer is `Tagged`, so that it is the same in whichever scheme it was written."""

    answer = "a tag for each token"
    metrics = OF_ENTITIES
    keys = ("labels", "scored_labels", "aliases", "scoring.strict", "scoring.bare_tags", "scoring.overlap")
    fewest_labels = 1
    own_type = "conll"
    text_name = "tokens"

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if tags := [label for label in self.task.labels if label == "O" or label.startswith(("B-", "I-"))]:
            cause = f"labels holds tags, such as {tags[0]}"
            yield Problem(cause, "List the types of entity alone, such as PER, and not O", code="tags-as-labels")

    # Reading.

    @property
    def usual_names(self) -> Mapping[str, str]:
        return USUAL_NAMES

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Tags:
        super().vocabulary(None, flag_order)
        return Tags(self.task, mapping)

    @cached_property
    def _tags(self) -> Tags:
        return self.vocabulary()

    def table(self, source: Source, file: File, name: str) -> Table:
        vocabulary = file.hints.vocabulary
        reader = TokenFiles(self.task, file, vocabulary if isinstance(vocabulary, Tags) else self._tags)
        table = reader.table(source, name)
        if table.roles or table.header is None:
            return table
        columns = list(table.columns)
        for column, title in enumerate(table.header):
            if file.hints.role_of(title) == "text":
                columns[column] = list(map(_as_sentence, columns[column]))
        return replace(table, columns=columns)

    def completed(self, split: Split, table: Table) -> Split:
        """Without tokens, blanks stand for them, so that a run's length can be checked without the gold."""
        if split.texts or split.labels is None:
            return split
        return replace(split, texts=[as_text([BLANK] * length) for length, _ in split.labels])

    def read(self, cell: str) -> list[str]:
        if not self._tags.is_whole_answer(cell):
            raise ValueError(cell)
        return tags_in(cell)

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array | None:
        assert isinstance(cells.vocabulary, Tags)
        table = cells.table
        if table.pieces is None:
            lists = list(map(tags_in, table.columns[cells.column]))
            lines = np.repeat(table.lines, list(map(len, lists)))
        else:
            lists = [list(table.pieces.columns[1][rows]) for rows in ranges_in(table)]
            lines = table.pieces.lines[in_use(table)]
        tags = list(chain.from_iterable(lists))
        prefixes, types = _coded(tags, cells.vocabulary)
        is_unknown = prefixes == UNKNOWN
        if is_unknown.any():
            of_tags = remarks.about(Table(table.name, None, [tags], lines))
            of_tags.complain(is_unknown & (types >= 0), BARE_TYPES, 0)
            of_tags.complain(is_unknown & (types < 0), self.unreadable(), 0)
            return None
        return objects(decoded(prefixes, types, _starts(lists), strict=self.task.scoring.strict))

    def unreadable(self) -> Complaint:
        remedy = f"Write O, or B- or I- and then one of {listing(self.task.labels, TYPES_NAMED)}"
        return Complaint("unknown-tags", "tag", "that the task does not have", remedy)

    def from_values(self, values: Sequence[Any]) -> Array:
        prefixes, types = _coded(list(chain.from_iterable(values)), self._tags)
        if (prefixes == UNKNOWN).any():
            raise ValueError("unknown tags")
        return objects(decoded(prefixes, types, _starts(values), strict=False))

    def values(self, answers: Array) -> list[Any]:
        return [in_iob2(answer, self.task.labels) for answer in answers]

    @classmethod
    def labels_in(cls, cells: Collection[str]) -> tuple[str, ...]:
        tags = Counter(tag for cell in cells for tag in tags_in(cell))
        spellings: dict[str, str] = {}
        for tag, _ in tags.most_common():
            spellings.setdefault(type_in(tag).casefold(), type_in(tag))
        types = sorted(filter(None, spellings.values()))
        return tuple(types) if types else ("entity",)

    @classmethod
    def recognises(cls, cells: Collection[str]) -> bool:
        tags = cls(Task("", "tagging"))._tags
        if not all(map(tags.is_whole_answer, cells)):
            return False
        return any(len(tags_in(cell)) > 2 and "O" in tags_in(cell) for cell in cells)

    @classmethod
    def outline(cls, blob: Blob, file: File, *, asked: bool) -> Outline | None:
        kind = cls(Task("", "tagging"))
        reader = TokenFiles(kind.task, file, kind._tags)
        table = reader.table(blob, blob.name)
        if table.pieces is None:
            return None
        tags = set(table.pieces.columns[1])
        is_sure = len(table) > 1 and "O" in tags and any(map(type_in, tags)) and all(map(kind._tags.is_tag, tags))
        if not asked and not is_sure:
            return None
        labels = cls.labels_in(tags)
        own = Format(type="conll", align="position", columns=reader.found)
        if not reader.found:
            own = replace(own, label=file.label_column, text=file.format.text)
        column = f"the column {file.label_column!r}" if file.label_column else "its last column, or the one so named"
        types = listing(labels, TYPES_NAMED)
        explanation = f"a tagging task: the gold has a row for each token, and {column} has tags of {types}"
        return Outline(labels, own, Format(type="conll"), explanation)

    # Joining.

    def cut_for(self, table: Table, items: Split) -> Table:
        if table.pieces is None or items.texts is None:
            return table
        return in_the_golds_sentences(table, items)

    def misfits(self, answers: Array, items: Split, *, is_run: bool) -> Iterator[Misfit]:
        if items.texts is not None:
            lengths = [length for length, _ in answers]
            yield Misfit(np.not_equal(lengths, _lengths(items)), WRONG_LENGTH)

    def empty_answers(self, items: Split) -> Array:
        return objects([(length, ()) for length in _lengths(items)])

    def bytes_for_answers(self, items: Split) -> int:
        return BYTES_FOR_A_TOKEN * sum(_lengths(items))

    # Writing.

    def official_format(self, form: Format) -> Format:
        has_tokens = any(bare_name(name) in TOKEN_NAMES for name in form.columns)
        has_ids = bool(form.id) or "id" in form.columns
        is_conll = form.type == "conll" or (form.type == "delimited" and (has_tokens or not has_ids))
        if not is_conll:
            return form
        columns = form.columns if has_tokens else ("token", "label")
        return replace(form, type="conll", align="position", columns=columns)

    def write(self, answers: Array, form: Format) -> list[Any]:
        lists = self.values(answers)
        return lists if form.is_json else [" ".join(tags) for tags in lists]

    def write_texts(self, texts: Sequence[str], form: Format) -> Sequence[Any]:
        return list(map(tokens_of, texts)) if form.is_json else texts

    def own_text(self, form: Format, items: Split, answers: Array | None) -> str:
        """A kit's file has each sentence's group and stratum in comments."""
        lines = []
        for row, text in enumerate(items.texts or ()):
            if not form.columns:
                facts = {self.task.group: items.groups, self.task.mean_over: items.strata}
                lines += [f"# {name} = {values[row]}" for name, values in facts.items() if values]
            tokens = tokens_of(text)
            if answers is None:
                lines += tokens
            else:
                lines += self._token_lines(form, tokens, answers[row])
            lines.append("")
        return "".join(line + "\n" for line in lines)

    def _token_lines(self, form: Format, tokens: list[str], answer: Tagged) -> list[str]:
        columns = []
        for name in form.columns or ("token", "label"):
            if bare_name(name) in TOKEN_NAMES or name == form.text:
                columns.append(tokens)
            elif name == form.label or (not form.label and USUAL_NAMES.get(bare_name(name), name) == "label"):
                columns.append(in_iob2(answer, self.task.labels))
            else:
                columns.append([form.filler or BLANK] * len(tokens))
        return ["\t".join(row) for row in zip(*columns, strict=True)]

    def items_suffix(self, items: Split) -> str:
        return ".conll" if self.task.format.type == "conll" and items.numbered else ".jsonl"

    # Measuring.

    def entities(self, answers: Array) -> Sequence[Entities]:
        return [entities for _, entities in answers]

    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> EntityCounts:
        return self.entity_counts(gold, labels)

    @property
    def usual_secondary(self) -> Sequence[str]:
        return ("micro_f1", "micro_precision", "micro_recall", "macro_f1", "overlap_f1")

    @property
    def alternatives(self) -> Sequence[str]:
        return ("micro_f1", "macro_f1", "overlap_f1")

    @property
    def signature(self) -> dict[str, str]:
        keys = ["strict"]
        if self.task.scoring.bare_tags != "reject":
            keys.append("bare_tags")
        if self.task.metric == "overlap_f1":
            keys.append("overlap")
        return super().signature | self.choices(*keys)

    @property
    def method(self) -> str:
        stray = "is dropped" if self.task.scoring.strict else "opens an entity"
        return f"{super().method}; entities are counted, and a tag that continues nothing {stray}"

    def giveaway(self, split: Split) -> tuple[str, str] | None:
        tokens = {token for text in split.texts or () for token in tokens_of(text)}
        if len(tokens) > 1 and all(map(self._tags.is_tag, tokens)):
            return "texts", "its tokens are tags"
        return None

    # Made-up data.

    def _marking(self, words: list[str], entities: Entities) -> Tagged:
        return len(words), entities

    def sample_for(self, items: Split, generator: "np.random.Generator") -> Array:
        return objects([(length, self._random_entities(length, generator.random)) for length in _lengths(items)])


def _as_sentence(cell: str) -> str:
    if cell.startswith("[") and is_nested(cell):
        return as_text(list(map(str, nested(cell))))
    return SPACES.sub(" ", cell).strip(" ")


def _lengths(items: Split) -> list[int]:
    return [text.count(" ") + 1 if text else 0 for text in items.texts or [""] * len(items)]


def _starts(lists: Sequence[Sequence[str]]) -> list[int]:
    return [0, *accumulate(map(len, lists))][:-1]


def _coded(tags: list[str], vocabulary: Tags) -> tuple[Array, Array]:
    """Each tag's prefix and type. `distinct_cells` would first pack the list, and take three times as long."""
    number_of = {tag: number for number, tag in enumerate(dict.fromkeys(tags))}
    numbers = np.fromiter(map(number_of.__getitem__, tags), dtype=np.intp, count=len(tags))
    distinct = np.array(list(map(vocabulary.read, number_of)), dtype=np.intp).reshape(-1, 2)
    return distinct[numbers, 0], distinct[numbers, 1]
