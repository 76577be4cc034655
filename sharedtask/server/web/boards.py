"""The leaderboard's pages."""

from typing import Any

from django.http import Http404

from sharedtask.server.live.boards import LiveBoards, Shown, Subject
from sharedtask.server.records.results import board_in, published_results, text_in
from sharedtask.server.web.page import Context, Page


def published_board(subject: Subject) -> Shown | None:
    """The board as the organisers published it, if they have."""
    results = published_results()
    if results and subject.decides and (board := board_in(results, subject.name)):
        return Shown(board)
    return None


def board_names(boards: LiveBoards) -> list[str]:
    return [*boards.edition.overall, *boards.edition.tasks]


class Board(Page):
    """With no name, a competition's teams by tasks, or the board of a lone task."""

    template = "board.html"
    section = "board"

    def find(self, **address: Any) -> None:
        self.name: str = address.get("name", "")
        if self.edition.definition.competition is None:
            self.name = self.name or self.edition.loaded.name

    def context(self) -> Context:
        context = {"name": self.name, "names": board_names(self.boards)}
        if self.name:
            return context | self._one_board()
        return context | {"summary": self._summary()}

    def _one_board(self) -> Context:
        subject = self.boards.subject(self.name, self.request.GET.get("phase"), self.now, published=self.published)
        if subject is None:
            raise Http404
        live = self.boards.shown(subject, published=self.published)
        shown = published_board(subject) or live
        return {
            "subject": subject,
            "subjects": self.boards.subjects(self.name, self.now),
            "shown": shown,
            "is_outdated": shown.board.places != live.board.places,
        }

    def _summary(self) -> str:
        if results := published_results():
            return text_in(results, "summary.html")
        latest = [self.boards.subject(name, None, self.now, published=False) for name in board_names(self.boards)]
        return self.boards.summary([subject for subject in latest if subject], published=False)
