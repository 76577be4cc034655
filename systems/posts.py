"""What a system is shown of an item. Every estimator here also takes plain strings."""

from collections.abc import Sequence
from dataclasses import dataclass

from sharedtask.core.errors import refuse
from sharedtask.tasks.split import Split


@dataclass(frozen=True)
class Post:
    """A text, the texts above it from the root down, and its thread. It has no room for a label or an id."""

    text: str
    ancestors: tuple[str, ...] = ()
    group: str = ""

    @property
    def thread(self) -> str:
        return " ".join((*self.ancestors, self.text))


Texts = Sequence[Post | str]


def as_posts(texts: Texts) -> list[Post]:
    return [text if isinstance(text, Post) else Post(text) for text in texts]


def posts_of(split: Split) -> list[Post]:
    if not split.texts or not any(text.strip() for text in split.texts):
        raise refuse(f"{split.name} has no texts", "A system needs a text for each item")
    blank = [""] * len(split)
    contexts, groups = split.contexts or blank, split.groups or blank
    # A split keeps the ancestors as one text, which is the parent's own context and text. Shortest is nearest the root.
    chains: dict[str, tuple[str, ...]] = {"": ()}
    for text, context in sorted(zip(split.texts, contexts, strict=True), key=lambda item: len(item[1])):
        chain = (*chains.setdefault(context, (context,)), text)
        chains.setdefault(" ".join(chain), chain)
    return [Post(text, chains[above], group) for text, above, group in zip(split.texts, contexts, groups, strict=True)]
