import gzip
from pathlib import Path

import numpy as np
import pytest

from sharedtask.experiments.baselines import baseline
from sharedtask.systems.schedule import Schedule
from sharedtask.tasks.kinds.classification.samples import TOPICS
from sharedtask.tasks.kinds.kind import FILLERS
from tests.making import refusal, task_of, write

pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from sharedtask.systems.neural import embedding, training  # noqa: E402
from sharedtask.systems.neural.networks import DenseNetwork  # noqa: E402
from sharedtask.systems.neural.training import logits_of  # noqa: E402
from sharedtask.systems.neural.vectors import read_vectors  # noqa: E402

TEXTS = [" ".join(np.random.default_rng(n).choice(TOPICS, 3 + n % 17)) for n in range(300)]


@pytest.fixture
def batches(monkeypatch):
    """The size of each batch that an encoder runs. Past `limit` batches, the user presses Ctrl-C."""

    class Sizes(list):
        limit = None

    sizes, run = Sizes(), embedding.FrozenEncoder.__call__

    def counted(encoder, ids):
        if len(sizes) == sizes.limit:
            raise KeyboardInterrupt
        sizes.append(len(ids))
        return run(encoder, ids)

    monkeypatch.setattr(embedding.FrozenEncoder, "__call__", counted)
    return sizes


def padded_alike(model, loader):
    inputs = transformers.AutoTokenizer.from_pretrained(model)(TEXTS, padding=True, return_tensors="pt")
    network = loader.from_pretrained(model).eval().requires_grad_(False)
    return network, network(input_ids=inputs.input_ids, attention_mask=inputs.attention_mask), inputs.attention_mask


@pytest.mark.parametrize("family", ["albert", "xlm-roberta"])
def test_vectors_equal_those_of_the_papers_way(tiny_model, family):
    model = tiny_model(family)
    _, output, _ = padded_alike(model, transformers.AutoModel)
    np.testing.assert_allclose(embedding.Embed(model).transform(TEXTS), output.pooler_output, atol=1e-5)


def test_masked_lm_vectors_give_the_mean_logits(tiny_model, torch):
    model = tiny_model("bert", masked_lm=True)
    network, output, mask = padded_alike(model, transformers.AutoModelForMaskedLM)
    logits = network.get_output_embeddings()(torch.tensor(embedding.Embed(model, "masked-lm").transform(TEXTS)))
    np.testing.assert_allclose(logits, (output.logits * mask[..., None]).sum(1) / mask.sum(1)[:, None], atol=1e-5)


def test_weights_that_a_checkpoint_lacks_are_never_used(tiny_model):
    no_pooler, no_head = tiny_model("bert", masked_lm=True), tiny_model("bert")
    assert np.array_equal(*(embedding.Embed(no_pooler).transform(TEXTS[:3]) for _ in range(2)))
    assert "no trained masked-LM head" in refusal(embedding.Embed(no_head, "masked-lm").transform, TEXTS)


def test_a_text_may_be_empty_or_longer_than_the_model_takes(tiny_model):
    assert np.isfinite(embedding.Embed(tiny_model("xlm-roberta")).transform(["", "tea " * 500])).all()


def test_a_model_shipped_as_indicbert_is_keeps_its_vowel_signs(tiny_model, torch):
    """A SentencePiece file as the only tokeniser, and weights in torch's own format."""
    sentencepiece = pytest.importorskip("sentencepiece")
    pytest.importorskip("google.protobuf")
    folder = Path(tiny_model("albert", name="indic-bert"))
    torch.save(transformers.AutoModel.from_pretrained(folder).state_dict(), folder / "pytorch_model.bin")
    for file in [folder / "model.safetensors", *folder.glob("tokenizer*")]:
        file.unlink()
    texts = ["कल", "कुल", "केला"]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_prefix=folder / "spiece",
        vocab_size=20,
        hard_vocab_limit=False,
        control_symbols=["[CLS]", "[SEP]", "[MASK]", "<pad>"],
        minloglevel=2,
    )
    assert len(np.unique(embedding.Embed(str(folder)).transform(texts).round(4), axis=0)) == 3


def test_an_interrupted_run_resumes(tiny_model, tmp_path, batches):
    embed = embedding.Embed(tiny_model(), cache=tmp_path)
    batches.limit = 1
    with pytest.raises(KeyboardInterrupt):
        embed.transform(TEXTS)
    batches.limit = None
    resumed, again = embed.transform(TEXTS * 2), embed.transform(TEXTS)
    assert sum(batches) == len(set(TEXTS))
    assert np.array_equal(resumed[: len(TEXTS)], again)
    np.testing.assert_allclose(again, embedding.Embed(embed.model).transform(TEXTS), atol=1e-5)


def test_the_cache_is_keyed_by_weights_and_settings(tiny_model, tmp_path):
    def vector(model, **settings):
        return embedding.Embed(model, cache=tmp_path, **settings).transform(TEXTS[9:10]).tobytes()

    model = tiny_model()
    seen = {vector(model), vector(model), vector(model, pooling="mean"), vector(model, max_length=4)}
    assert len(seen | {vector(tiny_model(seed=1, folder=Path(model)))}) == 4


def test_a_damaged_cache_is_named(tiny_model, tmp_path):
    embed = embedding.Embed(tiny_model(), cache=tmp_path)
    embed.transform(["tea"])
    [file] = tmp_path.iterdir()
    file.write_text("not a database" * 99)
    assert f"{file}: cannot use the embedding cache" in refusal(embed.transform, ["tea"])


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer*"])
def test_a_broken_model_is_refused(tiny_model, lost):
    model = tiny_model("bert")
    for file in Path(model).glob(lost):
        file.unlink()
    assert "cannot load the model" in refusal(
        baseline, task_of(), "finetune", split="sample", settings={"model": model}
    )


def test_a_substitute_does_not_get_the_papers_name(tiny_model):
    other, own = (
        baseline(
            task_of(),
            "tnlp-indicbert",
            split="sample",
            settings={"model": tiny_model(name=name), "classifier": "logistic"},
        )
        for name in ("indic-bert-2", "indic-bert")
    )
    assert other.result.run.startswith("substitute for tnlp-indicbert")
    assert any("in place of ai4bharat/indic-bert" in note for note in other.notes)
    assert own.result.run.startswith("tnlp-indicbert")


def test_early_stopping_keeps_the_best_epoch(torch):
    from sharedtask.systems.parts.folds import hold_out

    generator = np.random.default_rng(0)
    noise, labels = generator.normal(size=(100, 20)), generator.integers(2, size=100)
    model = DenseNetwork(Schedule(200, learning_rate=0.01, validation=0.5, patience=3)).fit(noise, labels)
    losses, (_, held) = [epoch.validation_loss for epoch in model.history_], hold_out(noise, labels, 0.5, 0)
    logits = logits_of(model.network_, model.encode(noise[held]))[:, 0]
    kept = torch.nn.functional.binary_cross_entropy_with_logits(logits, torch.tensor(labels[held]).float())
    assert len(losses) == np.argmin(losses) + 4
    assert float(kept) == pytest.approx(min(losses), abs=1e-5)


def test_a_full_gpu_is_explained(torch, monkeypatch):
    def fail(*arguments):
        raise torch.cuda.OutOfMemoryError

    monkeypatch.setattr(torch.Tensor, "backward", fail)
    assert "Lower batch_size" in refusal(DenseNetwork(Schedule(1)).fit, np.eye(2), [0, 1])


@pytest.mark.parametrize(("asked", "native"), [(True, True), (True, False), (False, True)])
def test_only_training_uses_bfloat16_and_only_where_it_is_native(tiny_model, torch, monkeypatch, asked, native):
    monkeypatch.setattr(training, "has_bfloat16", lambda device: native)
    seen = {True: set(), False: set()}

    def record(module, inputs, output):
        if isinstance(module, torch.nn.Linear):
            seen[module.training].add(output.dtype)

    settings = {"model": tiny_model("bert"), "epochs": 1, "bfloat16": asked}
    with torch.nn.modules.module.register_module_forward_hook(record):
        baseline(task_of(), "finetune", split="sample", settings=settings)
    assert seen == {True: {torch.bfloat16 if asked and native else torch.float32}, False: {torch.float32}}


def test_training_leaves_the_callers_random_state(torch):
    before = torch.random.get_rng_state()
    DenseNetwork(Schedule(1)).fit(np.eye(4), [0, 1, 0, 1])
    assert torch.equal(before, torch.random.get_rng_state())


@pytest.mark.parametrize(("name", "pack"), [("cc.si.300.vec", bytes), ("cc.si.300.vec.gz", gzip.compress)])
def test_the_lstm_learns_from_a_file_of_vectors(tmp_path, name, pack):
    known = [*TOPICS, *FILLERS]
    lines = [f"{word} {' '.join(map(str, row))} " for word, row in zip(known, 3 * np.eye(len(known)), strict=True)]
    file = write(tmp_path / name, pack("\n".join([f"{len(known)} {len(known)}", *lines]).encode()))
    assert read_vectors(str(file), ["river", "unknown"])[:, :3].tolist() == [[0, 3, 0], [0, 0, 0]]
    made = baseline(task_of(), "fasttext-lstm", split="sample", settings={"vectors": file, "length": 10})
    assert made.score > 0.7
    assert not made.substitution


def test_binary_vectors_cover_unseen_words(tmp_path):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText([text.split() for text in TEXTS], vector_size=8, bucket=100, workers=1, epochs=1)
    fasttext.save_facebook_model(model, file := str(tmp_path / "own.bin"))
    np.testing.assert_allclose(read_vectors(file, ["tea", "teapot"]), model.wv[["tea", "teapot"]], atol=1e-6)


def test_without_vectors_the_lstm_says_what_it_uses():
    pytest.importorskip("gensim")
    made = baseline(task_of(), "fasttext-lstm", split="sample", settings={"epochs": 1})
    assert made.system == "substitute for fasttext-lstm (epochs=1)"
    assert any("trained on the training texts in place of cc.si.300" in note for note in made.notes)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vec", "tea 1 2\n", "cannot be read"),
        ("a.vec", "1 3\ntea 1\n", "cannot be read"),
        ("a.vec.gz", "1 1\ntea 1\n", "cannot be read"),
        ("a.bin", "tea", "cannot be read"),
        ("a.vec", "1 1\ncoffee 1\n", "none of the training words"),
    ],
)
def test_bad_vectors_are_refused(tmp_path, name, content, cause):
    if name.endswith(".bin"):
        pytest.importorskip("gensim")
    assert cause in refusal(read_vectors, str(write(tmp_path / name, content)), ["tea"])


def test_a_networks_learning_curve_is_by_epoch(tmp_path):
    baseline(task_of(), "raza-network", split="sample", settings={"epochs": 2}, learning_curve=tmp_path / "curve.svg")
    assert "<!-- epoch -->" in (tmp_path / "curve.svg").read_text()
