"""Runs as teams send them, and an organiser's exceptions."""

import zipfile
from pathlib import Path

import pytest

import sharedtask
from sharedtask.core.files import zipped
from tests.competitions.campaign import LABELS, answers, append, boards, edit, expected, gold_of, oracle, save, scores
from tests.competitions.campaign import started as drafted
from tests.making import refusal, write

GOLD = gold_of(400, lang=["en", "hi"])
RUN = answers(GOLD)
LANGUAGES = {"en": "English", "hi": "Hindi"}


@pytest.fixture(autouse=True)
def competition(here):
    drafted(GOLD)


def for_task(language, subtask, run=RUN):
    return run[GOLD.lang == language][["id", f"task_{subtask}"]].set_axis(["id", "label"], axis=1)


def by_task(pattern):
    names = [(language, subtask) for language in LANGUAGES for subtask in LABELS]
    return {pattern.format(*name): for_task(*name) for name in names}


FORMS = {
    "one file": {"aurora.csv": RUN},
    "shuffled": {"aurora/predictions.csv": RUN.sample(frac=1, random_state=0)},
    "own names for columns": {"aurora.csv": RUN.set_axis(["ID", "pred_a", "B", "Subtask C"], axis=1)},
    "a column of languages": {"aurora.csv": RUN.assign(language=GOLD.lang.map(LANGUAGES))},
    "by language": {f"aurora/{name}.csv": RUN[GOLD.lang == code] for code, name in LANGUAGES.items()},
    "loose, by language": {f"aurora_{code}.csv": RUN[GOLD.lang == code] for code in LANGUAGES},
    "by subtask": {f"aurora/{name}.csv": RUN[["id", f"task_{name}"]] for name in LABELS},
    "by task": by_task("aurora/{}-{}.csv"),
    "in folders": by_task("aurora/{}/task_{}/predictions.csv"),
    "a name that only seems to tell": {"aurora/plan_b_hindi_bert.csv": RUN},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_scores(form):
    for name, frame in FORMS[form].items():
        save(f"runs/{name}", frame)
    assert scores() == expected(GOLD, RUN)


def test_a_broken_column_costs_only_its_tasks():
    save("runs/aurora.csv", RUN.assign(task_b=RUN.task_b.replace("FAR", "FARR")))
    assert sorted(scores()) == ["en-a", "en-c", "hi-a", "hi-c"]
    assert [each.team for each in boards()["en-b"].excluded] == ["aurora"]


def test_answers_that_fit_two_tasks_count_for_neither():
    edit("c/en-b/task.toml", '"FAR",\n    "NEAR",\n]', '"FAR",\n    "NEAR",\n    "YES",\n    "NO",\n]')
    edit("c/en-b/task.toml", 'kind = "binary"', 'kind = "multiclass"')
    file = save("predictions.csv", for_task("en", "a"))
    assert "en-a or en-b" in refusal(sharedtask.validate_each, "c", [file])


def improving_runs():
    return [for_task("en", "a", answers(GOLD, skill)) for skill in (0.1, 0.4, 0.9)]


def english_score(run):
    return pytest.approx(oracle(GOLD[GOLD.lang == "en"], run.rename(columns={"label": "task_a"}), "a"))


def with_ranking(keys):
    edit("c/competition.toml", "[ranking]", "[ranking]\n" + keys)


@pytest.mark.parametrize(("keys", "counted"), [("", 2), ("max_runs = 2", 1), ('max_runs = 1\nkeep = "last"', 2)])
def test_each_run_in_a_zip_uses_quota(keys, counted):
    runs = improving_runs()
    members = {f"run{number}.csv": run.to_csv(index=False).encode() for number, run in enumerate(runs, 1)}
    write("runs/aurora.zip", zipped(members))
    with_ranking(keys)
    assert scores() == {"en-a": english_score(runs[counted])}


def test_names_by_a_pattern():
    with_ranking('run_names = "{team}_{task}_run{run}"\nmax_runs = 2')
    runs = improving_runs()
    for number, run in zip((1, 2, 10), runs, strict=True):
        save(f"runs/Team_B_en-a_run{number}.csv", run)
    assert scores("Team_B") == {"en-a": english_score(runs[1])}


def test_pack_takes_several_files_and_the_board_reads_its_zip():
    files = [save(name, frame) for name, frame in by_task("{}_{}.csv").items()]
    files.append(save("second.csv", for_task("en", "a", answers(GOLD, 0.1))))
    sharedtask.export_kit("c", "kit")
    sharedtask.pack_each("kit", files, "runs/aurora.zip")
    assert {"en-a_run1.csv", "en-a_run2.csv", "hi-c.csv"} <= set(zipfile.ZipFile("runs/aurora.zip").namelist())
    assert scores() == expected(GOLD, RUN)


def test_a_subtasks_kit_finds_its_column():
    sharedtask.export_kit("c", "kit")
    sharedtask.pack("kit/en-b", save("wide.csv", RUN[GOLD.lang == "en"]), "runs/aurora.zip")
    assert scores() == {"en-b": pytest.approx(oracle(GOLD[GOLD.lang == "en"], RUN, "b"))}


def test_the_kits_sample_is_no_entry():
    sharedtask.export_kit("c", "kit")
    save("runs/aurora/en-a.csv", for_task("en", "a"))
    write("runs/aurora/hi-a/sample_run.csv", Path("kit/hi-a/sample_run.csv").read_text())
    assert list(scores()) == ["en-a"]


@pytest.fixture
def timed():
    """aurora sends two runs in time and its best a day late. birch sends one in time."""
    runs = improving_runs()
    rows = [("file", "team", "submitted"), ("birch.csv", "birch", "2020-03-02 10:00")]
    save("runs/birch.csv", runs[0])
    for number, day in enumerate(["03-02", "03-03", "04-01"]):
        save(f"runs/{number}.csv", runs[number])
        rows.append((f"{number}.csv", "aurora", f"2020-{day} 10:00"))
    write("runs/manifest.csv", rows)
    append("c/competition.toml", '[[phases]]\nname = "Test"\nstart = 2020-03-01\nend = 2020-03-31\ntimezone = "UTC"')
    return runs


@pytest.mark.parametrize(
    ("ranking", "exception", "counted"),
    [
        ("", "", 1),
        ("", "deadline = 2020-04-01", 2),
        ("", 'deadline = 2020-04-01\ntasks = ["hi-a"]', 1),
        ("max_runs = 1", "", 0),
        ("max_runs = 1", "extra_runs = 1", 1),
        ('max_runs = 1\nkeep = "last"', "", 1),
    ],
)
def test_extensions_and_extra_runs(timed, ranking, exception, counted):
    with_ranking(ranking)
    append("c/competition.toml", "[teams.Aurora]\n" + exception)
    assert scores() == {"en-a": english_score(timed[counted])}


def test_a_late_run_is_shown_without_a_rank(timed, here):
    with_ranking('late = "unranked"')
    board = boards(output="site")["en-a"]
    assert [row.score for row in board.rows] == [english_score(timed[1]), english_score(timed[0])]
    [late] = board.unranked
    assert late.score == english_score(timed[2])
    assert f"{late.score:.4f}" in (here / "site/index.html").read_text()


@pytest.mark.parametrize(("value", "is_named"), [("true", False), ('"used the test labels"', True)])
def test_a_disqualified_team(timed, here, value, is_named):
    append("c/competition.toml", f"[teams.aurora]\ndisqualified = {value}")
    assert [(row.team, row.rank) for row in boards(output="site")["en-a"].rows] == [("birch", 1)]
    assert ("aurora" in (here / "site/index.html").read_text()) == is_named


def test_a_mistyped_team_stops_the_board(timed):
    append("c/competition.toml", "[teams.aurorra]\ndisqualified = true")
    assert "aurora" in refusal(boards)
