"""Time our embedding against TNLP's way: every text padded to the longest, in batches of 200.

python benchmarks/embedding.py --task hasoc --model FacebookAI/xlm-roberta-base --texts 400
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import torch
import transformers

import sharedtask
from sharedtask.core.arrays import Array
from sharedtask.systems.neural.embedding import Embed
from sharedtask.systems.neural.training import best_device
from sharedtask.systems.posts import posts_of
from sharedtask.systems.recipes.tnlp import XLMR, cleaned
from sharedtask.systems.system import Setup

TOLERANCE = 1e-4
PAPERS_BATCH = 200
PAPERS_MOST_TOKENS = 512


@torch.inference_mode()
def the_papers_way(model: str, texts: list[str]) -> Array:
    """The pooled vector of each text, as TNLP computes it."""
    device = best_device()
    tokeniser = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModel.from_pretrained(model).to(device).eval()
    inputs = tokeniser(texts, padding=True, truncation=True, max_length=PAPERS_MOST_TOKENS, return_tensors="pt")
    inputs = inputs.to(device)
    batches = zip(inputs["input_ids"].split(PAPERS_BATCH), inputs["attention_mask"].split(PAPERS_BATCH), strict=True)
    vectors = [network(input_ids=ids, attention_mask=mask).pooler_output.cpu() for ids, mask in batches]
    return np.vstack(vectors)


def timed(name: str, work: Callable[[], Array]) -> tuple[Array, float]:
    """The vectors and their seconds: of CPU time, which other programs disturb less, unless a GPU does the work."""
    cpu_start = time.process_time()
    wall_start = time.perf_counter()
    vectors = work()
    cpu = time.process_time() - cpu_start
    wall = time.perf_counter() - wall_start
    click.echo(f"{name:<16}{cpu:8.2f} s of CPU{wall:8.2f} s in all")
    if best_device().type == "cpu":
        return vectors, cpu
    return vectors, wall


def drawn_texts(task: str, split: str, number: int) -> list[str]:
    """Some of a split's texts, always the same ones, cleaned as in the paper."""
    loaded = sharedtask.load_task(task)
    posts = posts_of(sharedtask.load_split(loaded, split))
    texts = cleaned(Setup(loaded.languages)).transform(posts)
    shuffled_rows = np.random.default_rng(0).permutation(len(texts))
    return [texts[row] for row in shuffled_rows[:number]]


@click.command(help=__doc__)
@click.option("--task", default="hasoc", show_default=True)
@click.option("--split", default="train", show_default=True)
@click.option("--model", default=XLMR, show_default=True)
@click.option("--texts", "number", default=400, show_default=True, help="How many, drawn at random from the split.")
def main(task: str, split: str, model: str, number: int) -> None:
    """Time both ways, and fail if their vectors differ."""
    texts = drawn_texts(task, split, number)
    Embed(model).transform(texts[:1])  # Downloads the model, and finishes the imports. Both ways then time its loading.
    with tempfile.TemporaryDirectory() as folder:
        embed = Embed(model, cache=Path(folder))
        theirs, slow = timed("the paper's way", lambda: the_papers_way(model, texts))
        ours, fast = timed("ours", lambda: embed.transform(texts))
        timed("ours, cached", lambda: embed.transform(texts))
    difference = np.abs(ours - theirs).max()
    click.echo(f"{len(texts)} texts: {slow / fast:.2f} times as fast; the vectors differ by {difference:.1e} at most")
    if difference > TOLERANCE:
        raise click.ClickException(f"the vectors differ by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
