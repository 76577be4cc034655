"""Every output of `leaderboard`, for each kind of board."""

import shutil
from pathlib import Path

import pytest

from tests.golden import synthetic
from tests.golden.comparing import assert_golden, files_under, listing, read, readable_json, transcript
from tests.golden.page import visible_text

pytestmark = pytest.mark.usefixtures("here")

LEADERBOARD = "leaderboard --task task.toml runs -o site --resamples 200"
PLAIN_FILES = ("results.csv", "results.md", "results.tex", "methods.md", "methods.tex")


def board_outputs(cli, options=""):
    command = f"{LEADERBOARD} {options}".strip()
    outputs = {"terminal.txt": transcript(cli, command)}
    outputs["files.txt"] = listing(files_under("site"))
    outputs["results.json"] = readable_json(read("site/results.json"))
    outputs["index.txt"] = visible_text(read("site/index.html"))
    for name in PLAIN_FILES:
        outputs[name] = read(f"site/{name}")
    return outputs


@pytest.mark.parametrize(
    "design",
    [synthetic.BINARY, synthetic.MULTILABEL, synthetic.ROC_AUC, synthetic.GROUPED, synthetic.HAMMING],
    ids=lambda design: design.name,
)
def test_a_final_board(cli, design):
    synthetic.write_data(design)
    synthetic.write_task(design)
    assert_golden(f"board-{design.name}", board_outputs(cli, "--final"))


def test_a_board_with_a_rare_label_a_baseline_a_tie_and_runs_that_do_not_count(cli):
    design = synthetic.MULTICLASS
    gold = synthetic.write_data(design)
    synthetic.write_task(design)
    majority = [{"id": item["id"], "label": "news"} for item in gold]
    synthetic.write_rows("runs/baselines/majority.csv", majority)
    synthetic.write_rows("runs/incomplete.csv", majority[:-7])
    shutil.copy("runs/birch.csv", "runs/comet.csv")
    Path("runs/dune.csv").rename("runs/aurora_run2.csv")
    assert_golden("board-multiclass", board_outputs(cli, "--final"))


@pytest.mark.parametrize(("stage", "options"), [("interim", ""), ("final", "--final")])
def test_a_board_with_public_and_private_parts(cli, stage, options):
    synthetic.write_data(synthetic.PARTED)
    synthetic.write_task(synthetic.PARTED)
    assert_golden(f"board-parted-{stage}", board_outputs(cli, options))


def test_a_board_with_dense_ranks_of_rounded_scores(cli):
    design = synthetic.BINARY
    gold = synthetic.write_data(design)
    synthetic.write_task(design, ranking={"ties": "dense", "decimals": 1})
    near_birch = synthetic.make_run(design, gold, "birch", synthetic.SKILLS["birch"] - 0.02)
    synthetic.write_rows("runs/comet.csv", near_birch)
    assert_golden("board-dense", board_outputs(cli))
