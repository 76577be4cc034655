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


@torch.inference_mode()
def the_papers_way(model: str, texts: list[str]) -> Array:
    tokeniser = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModel.from_pretrained(model).to(best_device()).eval()
    inputs = tokeniser(texts, padding=True, truncation=True, max_length=512, return_tensors="pt").to(best_device())
    batches = zip(inputs["input_ids"].split(200), inputs["attention_mask"].split(200), strict=True)
    return np.vstack([network(input_ids=ids, attention_mask=mask).pooler_output.cpu() for ids, mask in batches])


def timed(name: str, work: Callable[[], Array]) -> tuple[Array, float]:
    cpu, wall = time.process_time(), time.perf_counter()
    vectors = work()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    click.echo(f"{name:<16}{cpu:8.2f} s of CPU{wall:8.2f} s in all")
    return vectors, cpu if best_device().type == "cpu" else wall


@click.command(help=__doc__)
@click.option("--task", default="hasoc", show_default=True)
@click.option("--split", default="train", show_default=True)
@click.option("--model", default=XLMR, show_default=True)
@click.option("--texts", "number", default=400, show_default=True, help="How many, drawn at random from the split.")
def main(task: str, split: str, model: str, number: int) -> None:
    loaded = sharedtask.load_task(task)
    every = cleaned(Setup(loaded.languages)).transform(posts_of(sharedtask.load_split(loaded, split)))
    texts = [every[row] for row in np.random.default_rng(0).permutation(len(every))[:number]]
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
