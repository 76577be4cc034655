import json

import pytest

import sharedtask
from sharedtask.core.wording import for_terminal
from sharedtask.experiments.baselines import baseline
from sharedtask.experiments.reproducing import reproduce
from sharedtask.experiments.reproduction import CheckedFigure
from sharedtask.experiments.systems import plan_for
from sharedtask.systems.claims import Claim, Holdout, read_claims
from tests.making import refusal, task_file, task_of, write

CLAIM = """
[[claim]]
task = "toy.toml"
system = "{system}"
holdout = {{ items = 100, seed = 4, splits = ["sample-train"] }}
seeds = 3
tolerance = 0.1
figures = [{{ score = 0.9 }}, {{ metric = "accuracy", score = 0.5, rank = 2 }}]
"""


@pytest.mark.parametrize(
    ("reported", "scores", "verdict"),
    [
        (0.80, (0.82,), "reproduced"),
        (0.80, (0.821,), "differs"),
        (0.80, (0.779,), "differs"),
        (0.80, (0.85, 0.79), "reproduced"),
        (0.80, (0.85, 0.81), "differs"),
        (0.80, (), "cannot be checked"),
        (None, (0.8,), "cannot be checked"),
    ],
)
def test_the_rule(reported, scores, verdict):
    assert (
        CheckedFigure("t", "s", "f1", "F1", None, reported, None, 0.02, scores=scores, interval=(0, 1)).verdict
        == verdict
    )


@pytest.mark.parametrize("claim", read_claims(), ids=lambda claim: claim.system)
def test_each_claim_names_real_things_and_agrees_with_the_board(claim):
    task = sharedtask.load_task(claim.task)
    assert plan_for(task, claim.system, claim.settings, 0).changes == {}
    for figure in claim.figures:
        assert figure.score is not None or claim.obstacle
        if figure.score and figure.rank:
            assert (figure.rank, figure.score) in {(row.rank, row.score) for row in task.published.rows}


def test_a_users_claims(cli, tmp_path):
    task_file(tmp_path / "toy.toml")
    claims = write(tmp_path / "claims.toml", CLAIM.format(system="raza-logistic"))
    true, false = json.loads(cli("reproduce", "--claims", claims, "--format", "json").stdout)["findings"]
    assert (true["verdict"], false["verdict"], false["metric"]) == ("reproduced", "differs", "accuracy")
    assert len(set(true["scores"])) == 3
    assert true["interval"][0] < true["score"] < true["interval"][1]
    assert "reproduced: 1; differs: 1; cannot be checked: 0" in cli("reproduce", "--claims", claims).stdout


def test_a_holdout_is_drawn_anew_and_never_trained_on():
    claim = Claim("toy", "majority", (), holdout=Holdout(50, splits=("sample", "sample-train")))
    (training, held), (_, other) = claim.splits(task_of(), 0), claim.splits(task_of(), 1)
    assert (len(training), len(held), len({*training.ids, *held.ids})) == (550, 50, 600)
    assert held.ids != other.ids


def test_without_data_each_claim_says_why_it_cannot_be_checked():
    findings = reproduce().findings
    reasons = {finding.system: finding.reason for finding in findings}
    assert {finding.verdict for finding in findings} == {"cannot be checked"}
    assert "data import" in for_terminal(reasons["hasoc-baseline"])
    assert "neural=True" in reasons["tnlp-xlmr"]
    assert "cc.si.300" in reasons["fasttext-lstm"]
    assert "not found" in reasons["cimat-1"]


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_a_reason_is_worded_for_where_it_is_shown(cli, output_format):
    assert "--neural" in cli("reproduce", "--task", "hasoc", "--format", output_format).stdout
    in_python = reproduce("hasoc").render(output_format)
    assert "neural=True" in in_python
    assert "--neural" not in in_python


def test_a_claim_runs_with_the_papers_resource_alone(tiny_model, tmp_path):
    task_file(tmp_path / "toy.toml")
    claims = write(tmp_path / "claims.toml", CLAIM.format(system="tnlp-indicbert").replace("seeds = 3", ""))
    assert reproduce(claims=claims, neural=True, resources=[tiny_model(name="indic-bert")]).findings[0].score > 0.7
    assert "not named like" in refusal(reproduce, claims=claims, neural=True, resources=[tiny_model()])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[claim", "not valid TOML"),
        (CLAIM.replace("seeds", "seds"), "Did you mean 'seeds'?"),
        (CLAIM.replace("= 3", "= 0"), "seeds of 1"),
    ],
)
def test_a_bad_claims_file(tmp_path, text, message):
    assert message in refusal(reproduce, claims=write(tmp_path / "claims.toml", text.format(system="majority")))


def claims_with_seed(folder, seed, seeds):
    task_file(folder / "toy.toml")
    text = CLAIM.format(system="majority").replace("seed = 4", f"seed = {seed}")
    return write(folder / "claims.toml", text.replace("seeds = 3", f"seeds = {seeds}"))


@pytest.mark.parametrize(("seed", "seeds"), [(2**32, 1), (2**40, 3), (2**32 - 2, 3)])
def test_a_holdout_seed_that_is_too_large_is_refused(tmp_path, seed, seeds):
    message = refusal(read_claims, claims_with_seed(tmp_path, seed, seeds))
    assert "claims.toml: claim[1] would draw a holdout with a seed above 4294967295" in message


def test_the_largest_holdout_seed_is_drawn(tmp_path):
    claims = claims_with_seed(tmp_path, 2**32 - 3, 3)
    assert len(reproduce(claims=claims).findings[0].scores) == 3


def test_a_task_without_claims():
    assert "There are claims for hasoc" in refusal(reproduce, "hope-ta")


@pytest.mark.parametrize(
    ("name", "public", "private"),
    [("urduthreat-abusive", 0.729282, 0.786838), ("urduthreat-threat", 0.464706, 0.491859)],
)
def test_the_urduthreat_baseline_matches_the_organisers(imported, name, public, private):
    parts = baseline(imported(name), "urduthreat-baseline").result.parts
    assert (parts["public"]["f1"], parts["private"]["f1"]) == pytest.approx((public, private), abs=0.002)


def test_razas_classical_figures_are_within_two_points(imported):
    found = {
        each.system: each.score for each in reproduce(imported("urduthreat-abusive")).findings if each.metric == "f1"
    }
    assert [found[f"raza-{name}"] for name in ("logistic", "bagging", "tree")] == pytest.approx(
        [0.83, 0.83, 0.771], abs=0.02
    )


@pytest.mark.parametrize(
    ("name", "runs"), [("semeval2018-arct", 22), ("germeval2018-coarse", 3), ("germeval2018-fine", 1)]
)
def test_real_runs_get_their_published_scores_and_ranks(imported, name, runs):
    findings = reproduce(imported(name)).findings
    assert [finding.verdict for finding in findings] == ["reproduced"] * runs
    assert [finding.rank for finding in findings] == [finding.reported_rank for finding in findings]
