"""The kind `ranking`. An answer is `Scored`."""

import math
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array, objects
from sharedtask.core.document import Sheet
from sharedtask.core.errors import Problem
from sharedtask.core.wording import Note
from sharedtask.reading.cells import are_fractions, is_number
from sharedtask.reading.names import bare_name, title_of, usual_role
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.source import Blob
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import AnswerCells, Complaint, Misfit, Remarks
from sharedtask.tasks.kinds.classification.samples import TOPICS, any_of
from sharedtask.tasks.kinds.files import Columns, File, Outline
from sharedtask.tasks.kinds.kind import FILLERS, Kind
from sharedtask.tasks.kinds.nested import nested
from sharedtask.tasks.kinds.pieces import ranges_in
from sharedtask.tasks.kinds.ranking import reading
from sharedtask.tasks.kinds.ranking.metrics import METRICS, TITLES, Hits, Scored, ranking_metric
from sharedtask.tasks.kinds.ranking.parsing import answers_in, candidates_in
from sharedtask.tasks.kinds.ranking.writing import candidate_columns, run_columns, trec_text
from sharedtask.tasks.kinds.statistics import ItemValues, Metric, Statistics
from sharedtask.tasks.kinds.vocabulary import Vocabulary
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Scoring, Task

KNOWN_NAMES = (*reading.QUERY_NAMES, *reading.CANDIDATE_NAMES, *reading.GRADE_NAMES, "rank")
USUAL_NAMES = {name: usual_role(name) or "other" for name in KNOWN_NAMES}
DEPTHS = (1, 3, 5, 10, 20, 100, 1000)
BY_RANK = ("precision", "recall", "ndcg", "success")
USUAL_DEPTH = 1000
BYTES_FOR_A_CANDIDATE = 150
SAMPLE_CANDIDATES = tuple(f"doc{number}" for number in range(1, 9))
SAMPLE_RELEVANCE = 0.3
FEWEST_QUERIES = 10
NEARLY_ALWAYS = 0.9
UNLISTED = Complaint(
    "extra-ids",
    "ranking",
    "with a candidate that its query does not have",
    'Remove those rows. If any may be ranked, the task must set candidates = "any" under [scoring]',
)
LEFT_OUT = Complaint("missing-ids", "ranking", "without all of its query's candidates", "Give every candidate a score")


class Ranking(Kind):
    """A run ranks each query's `Split.candidates`, or anything where there is no such list."""

    answer = "a score for each candidate of a query"
    metrics = METRICS
    keys = (
        *("format.missing", "scoring.ties", "scoring.gain", "scoring.relevant_from"),
        *("scoring.nothing_relevant", "scoring.candidates"),
    )
    own_type = "trec"
    follows_from_texts = True
    trivial_baseline = "unranked"
    widened_for = "queries too rare to be in the sample"

    def problems(self) -> Iterator[Problem]:
        if self.task.scoring.relevant_from < 1:
            yield Problem("scoring.relevant_from must be 1 or more", code="bad-scoring")
        for form in self.task.run_formats:
            has_queries = self.task.group in form.columns or set(map(bare_name, form.columns)) & set(
                reading.QUERY_NAMES
            )
            if form.type != "json-by-id" and not has_queries:
                remedy = "Name it in format.group, and list it"
                yield Problem("format.columns has no column of queries", remedy, code="no-id-column")

    # Reading.

    @property
    def usual_names(self) -> Mapping[str, str]:
        return USUAL_NAMES

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Vocabulary:
        super().vocabulary(mapping, flag_order)
        return Vocabulary(lambda cell: is_number(cell) or cell.strip().casefold() in ("true", "false"))

    def table(self, source: Source, file: File, name: str) -> Table:
        return reading.queries_of(self._rows(source, file, name), file, self.task)

    def _rows(self, source: Source, file: File, name: str) -> Table:
        """A run has more rows than its split has items."""
        hints = file.hints._replace(rows=0 if file.is_run else None)
        return read_table(source, hints, name, own=reading.RankingForms(file))

    def completed(self, split: Split, table: Table) -> Split:
        """A list of the judged candidates would give away TREC's pool, or the gold if they are all relevant."""
        pieces = table.pieces
        assert pieces is not None and pieces.header is not None
        rule = self.task.scoring.candidates
        is_open = rule == "any" or (not rule and (_are_qrels(table) or _lists_only_the_relevant(split)))
        if is_open or not pieces.header[0]:
            return split
        pairs = list(zip(candidates_in(pieces), pieces.columns[2], strict=True))
        return replace(
            split, candidates=[dict(sorted(pair for pair in pairs[rows] if pair[0])) for rows in ranges_in(table)]
        )

    def read(self, cell: str) -> dict[str, float]:
        scores = nested(cell)
        if not isinstance(scores, dict) or not all(is_number(str(score)) for score in scores.values()):
            raise ValueError(cell)
        return {str(candidate): float(score) for candidate, score in scores.items()}

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array | None:
        return answers_in(cells.table, remarks)

    def from_values(self, values: Sequence[Any]) -> Array:
        return objects([(tuple(scores), tuple(map(float, scores.values()))) for scores in values])

    def values(self, answers: Array) -> list[Any]:
        return [dict(zip(*answer, strict=True)) for answer in answers]

    @classmethod
    def outline(cls, blob: Blob, file: File, *, asked: bool) -> Outline | None:
        kind = cls(Task("", "ranking"))
        file = file._replace(hints=file.hints._replace(vocabulary=kind.vocabulary()))
        table = kind._rows(blob, file, blob.name)
        if table.origin.type == "trec":
            is_sure = len(set(table.columns[1])) == 1 < len(set(table.columns[0])) < len(table)
            if len(table.columns) != len(reading.TREC_COLUMNS[4]) or not (asked or is_sure):
                return None
            form = Format(type="trec", group="query")
            return Outline((), form, form, "a ranking task: the gold is TREC's qrels, so a run may rank anything")
        names = set(map(bare_name, table.header or ()))
        is_named = names & set(reading.QUERY_NAMES) and names & set(reading.DOCUMENT_NAMES)
        if not asked and not (is_named and names & {"relevance", "score"}):
            return None
        outline = _outline_of_a_table(table, reading.places_in(table, file, kind.task))
        return outline._replace(format=replace(outline.format, text=file.format.text, context=file.format.context))

    # Joining.

    def misfits(self, answers: Array, items: Split, *, is_run: bool) -> Iterator[Misfit]:
        if items.candidates is None:
            return
        pairs = [
            (set(candidates), listed.keys()) for (candidates, _), listed in zip(answers, items.candidates, strict=True)
        ]
        yield _misfit([own - listed for own, listed in pairs], UNLISTED)
        if is_run:
            yield _misfit([listed - own for own, listed in pairs], LEFT_OUT)

    def empty_answers(self, items: Split) -> Array:
        return objects([((), ())] * len(items))

    def takes_extra_items(self, items: Split) -> bool:
        return items.candidates is None

    def bytes_for_answers(self, items: Split) -> int:
        if items.candidates is None:
            return 5 * USUAL_DEPTH * BYTES_FOR_A_CANDIDATE * len(items)  # With queries that nobody judged.
        return sum(BYTES_FOR_A_CANDIDATE + 6 * len(text) for listed in items.candidates for text in listed.values())

    # Writing.

    def official_columns(self, form: Format) -> tuple[str, ...]:
        if form.type == "trec":
            return reading.TREC_COLUMNS[6]
        if form.columns or form.type == "json-by-id":
            return super().official_columns(form)
        return self.task.group or "query", form.id or "id", form.label or "score"

    def own_text(self, form: Format, items: Split, answers: Array | None) -> str:
        assert answers is not None
        return trec_text(self.task, items, answers)

    def own_columns(self, form: Format, items: Split, answers: Array) -> Columns:
        return {} if form.type == "json-by-id" else run_columns(self.task, form, items, answers)

    def item_columns(self, columns: Columns, items: Split) -> Columns:
        return candidate_columns(self.task, columns, items)

    def shipped_scoring(self, items: Split) -> Scoring:
        return replace(super().shipped_scoring(items), candidates="any" if items.candidates is None else "listed")

    # Measuring.

    @classmethod
    def own_metric(cls, name: str) -> Metric | None:
        return ranking_metric(name)

    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> ItemValues:
        hits = Hits(list(gold), list(labels), self.task.scoring)
        by_rank = [f"{name}@{depth}" for depth in _depths(labels) for name in BY_RANK]
        names = dict.fromkeys(name for name in (*self.metrics, *self.metric_names, *by_rank) if self.own_metric(name))
        fields = {name: hits.values(name) for name in names} | {"counted": hits.counted}
        extremes = dict.fromkeys(names, np.array([0, 1])) | {"counted": np.ones(2)}
        return ItemValues(fields, extremes, shared=["counted"])

    def gold_fault(self, metric: Metric, gold: Array) -> str:
        if any(max(grades, default=0) >= self.task.scoring.relevant_from for _, grades in gold):
            return ""
        return "has no relevant candidate"

    @property
    def usual_secondary(self) -> Sequence[str]:
        return ("map", "mrr", "ndcg@10")

    @property
    def alternatives(self) -> Sequence[str]:
        return ("map", "mrr", "ndcg")

    def details(self, gold: Array, labels: Array, statistics: Statistics) -> Sequence[Sheet]:
        rows = []
        for depth in _depths(labels):
            rows.append([depth, *(self.plain_metric(f"{name}@{depth}").score(statistics) for name in BY_RANK)])
        return [Sheet(["top", *(TITLES[name] for name in BY_RANK)], rows, "By rank")]

    def suspicions(self, gold: Array, labels: Array) -> Sequence[Note]:
        if all(set(judged).isdisjoint(ranked) for (judged, _), (ranked, _) in zip(gold, labels, strict=True)):
            return [Note("the gold judges none of its candidates: are their ids written alike?", code="nothing-judged")]
        return ()

    @property
    def signature(self) -> dict[str, str]:
        keys = ["ties", "relevant_from", "nothing_relevant"]
        if self.task.metric.startswith("ndcg"):
            keys.append("gain")
        return self.choices(*keys)

    @property
    def method(self) -> str:
        scoring = self.task.scoring
        ties = "keep the run's order" if scoring.ties == "run" else "go by id, as in trec_eval"
        nothing = "scores 0" if scoring.nothing_relevant == "zero" else "is left out"
        return f"; an item is a query, equal scores {ties}, and a query with nothing relevant {nothing}{super().method}"

    # Comparing answers.

    def classes(self, answers: Array) -> Array:
        return np.zeros(len(answers), dtype=np.intp)

    def giveaway(self, split: Split) -> tuple[str, str] | None:
        """Whether the relevant candidates have the first ids, or the last, far more often than by chance."""
        if split.candidates is None or split.labels is None:
            return None
        if _lists_only_the_relevant(split):
            return "ids", "most queries list no candidate that is not relevant"
        lists = []
        for answer, listed in zip(split.labels, split.candidates, strict=True):
            grade_of = dict(zip(*answer, strict=True))
            lists.append([grade_of.get(name, 0) > 0 for name in sorted(listed, key=lambda name: (len(name), name))])
        mixed = [flags for flags in lists if any(flags) and not all(flags)]
        by_chance = sum(1 / math.comb(len(flags), sum(flags)) for flags in mixed)
        in_order = max(sum(flags == sorted(flags, reverse=first) for flags in mixed) for first in (True, False))
        if in_order >= NEARLY_ALWAYS * len(mixed) and in_order - by_chance >= FEWEST_QUERIES:
            return "ids", "sorting a query's candidates by id sorts them by relevance"
        return None

    # Made-up data.

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        return _random_gold(items, generator.random)

    def sample_items(self, name: str, items: int) -> tuple[Array, list[str]]:
        draw = random.Random(name).random
        return _random_gold(items, draw), [f"{any_of(FILLERS, draw)} {any_of(TOPICS, draw)}" for _ in range(items)]

    def sample_split(self, split: Split) -> Split:
        """A relevant candidate is likelier to have its query's topic."""
        assert split.texts is not None and split.labels is not None
        draw = random.Random(f"{split.name} candidates").random
        candidates = []
        for query, (names, grades) in zip(split.texts, split.labels, strict=True):
            topics = [
                query.split()[-1] if grade and draw() > SAMPLE_RELEVANCE else any_of(TOPICS, draw) for grade in grades
            ]
            texts = [f"{any_of(FILLERS, draw)} {topic} {any_of(FILLERS, draw)}" for topic in topics]
            candidates.append(dict(zip(names, texts, strict=True)))
        return replace(split, candidates=candidates, groups=list(split.ids) if split.groups else None)

    def sample_for(self, items: Split, generator: "np.random.Generator") -> Array:
        lists: Sequence[Collection[str]] = items.candidates or [SAMPLE_CANDIDATES] * len(items)
        return objects([_random_scores(tuple(names), generator) for names in lists])

    def guesses(self, gold: Array, generator: "np.random.Generator") -> Array:
        return objects([_random_scores(names, generator) for names, _ in gold])

    def trivial_answers(self, known: Array, items: Split) -> Array:
        lists: Sequence[Collection[str]] = items.candidates or [()] * len(items)
        return objects([(tuple(names), (0.0,) * len(names)) for names in lists])

    def spoken(self, value: Any) -> str:
        return "the same score"


def _are_qrels(table: Table) -> bool:
    """TREC's, BEIR's, or the dict of dicts that their tools take."""
    names = table.origin.written.names if table.origin.written else ()
    return table.origin.type in ("trec", "json-by-id") or "corpus_id" in map(bare_name, names)


def _lists_only_the_relevant(split: Split) -> bool:
    """For most of the queries."""
    if split.labels is None:
        return False
    sizes = map(len, split.candidates or [judged for judged, _ in split.labels])
    whole = [sum(grade > 0 for grade in grades) == size for (_, grades), size in zip(split.labels, sizes, strict=True)]
    return 2 * sum(whole) > len(whole)


def _depths(answers: Array) -> list[int]:
    longest = max(len(candidates) for candidates, _ in answers)
    return [depth for depth in DEPTHS if depth <= max(longest, 1)]


def _misfit(differences: list[set[str]], complaint: Complaint) -> Misfit:
    examples = [min(own) for own in differences if own]
    return Misfit(np.array(list(map(bool, differences))), complaint, examples)


def _random_gold(items: int, draw: Callable[[], float]) -> Array:
    grades = [tuple(float(draw() < SAMPLE_RELEVANCE) for _ in SAMPLE_CANDIDATES) for _ in range(items)]
    return objects([(SAMPLE_CANDIDATES, own) for own in grades])


def _random_scores(candidates: tuple[str, ...], generator: "np.random.Generator") -> Scored:
    return candidates, tuple(generator.random(len(candidates)).round(3).tolist())


def _outline_of_a_table(table: Table, places: reading.Places) -> Outline:
    """A gold without a header that has a column of fractions is in the form of a run, whose scores those are."""
    assert places.candidate is not None and places.answer is not None
    titles = [title_of(name, column) for column, name in enumerate(places.names)]
    group, candidate, grade = (titles[place] for place in (places.query, places.candidate, places.answer))
    dialect = table.origin.dialect
    syntax = Format(header=table.header is not None, delimiter=dialect.delimiter if dialect else ",")
    own = replace(syntax, group=group, id=candidate, label=grade)
    run = replace(syntax, group=group, id=candidate)
    if table.header is None:
        own = replace(own, columns=tuple(titles))
        fractions = [column for column in range(2, len(titles)) if are_fractions(table.sample(column))]
        if len(fractions) == 1:
            titles[fractions[0]] = "score"
            run = replace(run, columns=tuple(titles), label="score", filler="0")
    places_said = (
        f"the query is in the column {group!r}, the candidate in {candidate!r}, and its relevance in {grade!r}"
    )
    return Outline((), own, run, f"a ranking task: {places_said}")
