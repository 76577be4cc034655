"""The boards that `leaderboard` and `compare` return."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from sharedtask.core.document import Document, Report, Sheet
from sharedtask.evaluator.board import RESULTS_VERSION, BoardData
from sharedtask.evaluator.reports.tables import excluded_sheet, legend, pairs_sheet, ranking_sheet, results_sheet
from sharedtask.evaluator.reports.wording import headline, scope_with_units

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, repr=False)
class Board(Report, BoardData):
    """A leaderboard. `to_dict` is the content of results.json."""

    @classmethod
    def of(cls, board: BoardData) -> Self:
        return cls(**vars(board))

    def to_dict(self) -> dict[str, Any]:
        fields = self._usual_fields()
        if self.unranked:
            fields["unranked"] = [row.to_dict() for row in self.unranked]
        if self.averaging:
            fields["overall"] = {"tasks": list(self.averaging.overall.tasks), "missing": self.averaging.overall.missing}
        return fields

    def _usual_fields(self) -> dict[str, Any]:
        return {
            "format_version": RESULTS_VERSION,
            "task": self.task.name,
            "split": self.split,
            "part": self.part,
            "metric": self.metric,
            "items": self.items,
            "unit": self.unit,
            "units": self.units,
            "signature": self.signature,
            "phase": self.phase,
            "final": self.final,
            "settings": dict(vars(self.settings)),
            "summary": headline(self),
            "notes": list(self.notes),
            "rows": [row.to_dict() for row in self.rows],
            "superseded": [row.to_dict() for row in self.superseded],
            "excluded": [each.to_dict() for each in self.excluded],
            "published": [dict(vars(row)) for row in self.published],
            "pairs": [dict(vars(pair)) for pair in self.pairs],
        }

    def document(self) -> Document:
        parts: list[str | Sheet] = [self._opening()]
        if self.rows:
            parts += [ranking_sheet(self), *legend(self)]
        if self.excluded:
            parts.append(excluded_sheet(self))
        ending = self._tally()
        if self.signature:
            ending += f"\nSignature: {self.signature}"
        return [*parts, ending]

    def _tally(self) -> str:
        if self.averaging:
            return f"Teams: {len(self.rows):,} ranked, {len(self.excluded):,} not."
        files = [f"{len(self.rows):,} counted", f"{len(self.superseded):,} superseded"]
        if self.unranked:
            files.append(f"{len(self.unranked):,} late")
        return f"Files: {', '.join(files)}, {len(self.excluded):,} excluded."

    def to_frame(self) -> "pandas.DataFrame":
        """The ranking, with unrounded figures."""
        import pandas

        sheet = results_sheet(self)
        return pandas.DataFrame([list(row) for row in sheet.rows], columns=list(sheet.header))

    def _opening(self) -> str:
        facts = [self.task.name]
        if self.phase:
            facts.append(f"phase {self.phase}")
        if self.rows:
            facts.append(scope_with_units(self))
        return f"{', '.join(facts)}\n{headline(self)}"


class Comparison(Board):
    """A board that shows its pairs."""

    def document(self) -> Document:
        parts: list[str | Sheet] = [self._opening(), ranking_sheet(self), *legend(self)]
        if self.pairs:
            parts.append(pairs_sheet(self))
        return [*parts, f"Signature: {self.signature}"]
