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
        """Everything from the root down to this post, as one text."""
        return " ".join((*self.ancestors, self.text))


Texts = Sequence[Post | str]


def as_posts(texts: Texts) -> list[Post]:
    """A plain string becomes a post without a thread."""
    return [_as_post(text) for text in texts]


def _as_post(text: Post | str) -> Post:
    if isinstance(text, Post):
        return text
    return Post(text)


def posts_of(split: Split) -> list[Post]:
    """A post for each item of a split, in its order."""
    texts = split.texts
    if not texts or not any(text.strip() for text in texts):
        raise refuse(f"{split.name} has no texts", "A system needs a text for each item", code="no-texts")
    blank = [""] * len(split)
    contexts = split.contexts or blank
    groups = split.groups or blank
    ancestors = _ancestors_by_context(texts, contexts)
    items = zip(texts, contexts, groups, strict=True)
    return [Post(text, ancestors[context], group) for text, context, group in items]


def _ancestors_by_context(texts: Sequence[str], contexts: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Cut each context back into the texts that it was joined from.

    A split keeps an item's ancestors as one text, which is the parent's own context and text. The shortest contexts
    are nearest the root, so in that order a parent is met before its replies. A context with no parent stays whole.
    """
    ancestors: dict[str, tuple[str, ...]] = {"": ()}
    parents_first = sorted(zip(texts, contexts, strict=True), key=lambda item: len(item[1]))
    for text, context in parents_first:
        above = ancestors.setdefault(context, (context,))
        thread = (*above, text)
        ancestors.setdefault(" ".join(thread), thread)
    return ancestors
