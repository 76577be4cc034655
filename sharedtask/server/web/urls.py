"""Every address. The manual lists who may use each."""

from django.urls import path

from sharedtask.server.web import accounts, api, boards, failures, links, reading, runs, team
from sharedtask.server.web.organisers import overview, people, results, teams
from sharedtask.server.web.organisers import runs as every_run

urlpatterns = [
    path("healthz", api.health),
    path("api/runs", api.any_runs),
    path("api/tasks/<name>/runs", api.runs),
    path("api/tasks/<name>/board", api.board),
    path("", reading.Overview.as_view()),
    path("tasks/<name>/", reading.TaskRules.as_view()),
    path("terms/", reading.Terms.as_view()),
    path("systems/", reading.Systems.as_view()),
    path("board/", boards.Board.as_view()),
    path("board/<name>/", boards.Board.as_view()),
    path("register/", accounts.Register.as_view()),
    path("login/", accounts.LogIn.as_view()),
    path("logout/", accounts.LogOut.as_view()),
    path("link/<secret>/", links.follow),
    path("account/", accounts.OwnAccount.as_view()),
    path("team/", team.OwnTeam.as_view()),
    path("runs/", runs.OwnRuns.as_view()),
    path("runs/<int:number>/file", runs.RunFile.as_view()),
    path("kit.zip", runs.Kit.as_view()),
    path("organise/", overview.Dashboard.as_view()),
    path("organise/teams/", teams.Teams.as_view()),
    path("organise/teams/<int:number>/", teams.OneTeam.as_view()),
    path("organise/runs/", every_run.Runs.as_view()),
    path("organise/runs/<int:number>/", every_run.OneRun.as_view()),
    path("organise/identical/", every_run.Identical.as_view()),
    path("organise/baselines/", every_run.Baselines.as_view()),
    path("organise/people/", people.People.as_view()),
    path("organise/results/", results.FinalResults.as_view()),
    path("organise/site.zip", results.StaticSite.as_view()),
    path("organise/runs.zip", results.Export.as_view()),
    path("organise/log/", overview.Log.as_view()),
    path("organise/log/<int:number>/", overview.Moves.as_view()),
]
handler400 = failures.bad_request
handler403 = failures.forbidden
handler404 = failures.not_found
handler500 = failures.server_error
