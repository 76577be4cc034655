"""Previewing and publishing the final results, and taking everything away."""

import re
import tempfile

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect

from sharedtask.core.files import zipped
from sharedtask.server.records import results
from sharedtask.server.records.exporting import manifest_of, zip_export
from sharedtask.server.records.models import Results
from sharedtask.server.web.boards import board_names
from sharedtask.server.web.organisers.overview import OrganisersPage
from sharedtask.server.web.page import Context
from sharedtask.server.web.requests import attachment

PUBLIC_DOWNLOAD = re.compile(r'<a download="results\.json" [^>]*>results\.json</a>')


class FinalResults(OrganisersPage):
    template = "organisers/results.html"

    def context(self) -> Context:
        latest = results.latest_results()
        context = {"results": latest, "too_early": results.why_too_early(self.edition, self.now)}
        if latest is None or latest.content_id is None:
            return context
        names = board_names(self.boards)
        asked = self.request.GET.get("board")
        name = asked if asked in names else names[0]
        return context | {
            "is_current": results.is_current(latest, self.edition),
            "notes": results.text_in(latest, "notes.txt").splitlines(),
            "names": names,
            "name": name,
            "html": _previewed(latest, name),
        }

    def do_build(self) -> HttpResponse:
        results.ask_for_results(self.account)
        return HttpResponseRedirect(self.request.path)

    def do_publish(self) -> HttpResponse:
        results.publish(self.account, self.picked(Results.objects.all()), self.edition, self.now)
        return self.done("The final results are published.", "/board/")

    def do_unpublish(self) -> HttpResponse:
        results.unpublish(self.account)
        return self.done("The results are taken down. Whoever has seen them still knows the private scores.")


def _previewed(built: Results, name: str) -> str:
    """The board, with its download leading to these results and not to the public ones."""
    board = results.board_in(built, name)
    if board is None:
        return ""
    return PUBLIC_DOWNLOAD.sub('<a href="/organise/site.zip">The whole site</a>', board.html)


class StaticSite(OrganisersPage):
    def get(self, request: HttpRequest) -> HttpResponseBase:
        latest = results.latest_results()
        if latest is None or latest.content_id is None:
            raise Http404
        return attachment(zipped(results.static_site(latest)), f"{self.edition.loaded.name}-site.zip")


class Export(OrganisersPage):
    def get(self, request: HttpRequest) -> HttpResponseBase:
        file = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
        zip_export(manifest_of(self.edition), file)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=f"{self.edition.loaded.name}-runs.zip")
