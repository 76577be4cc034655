"""Cleaning steps, each a function from text to text, and the transformer that chains them."""

import html
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Literal

import emoji
import regex

from sharedtask.systems.parts.stateless import Stateless
from sharedtask.systems.parts.tokens import tagged_words, words
from sharedtask.systems.posts import Post, Texts, as_posts

Step = Callable[[str], str]
URL = regex.compile(r"(?:https?://|\bwww\.)\S+", regex.IGNORECASE)
MENTION = regex.compile(r"@\w+")
RETWEET = regex.compile(r"\bRT\b")
NUMBER = regex.compile(r"\p{N}+")
REPEATED_SYMBOL = regex.compile(r"(\X)(?:\s*\1(?![\p{M}\u200d\p{Emoji_Modifier}]))+")


class Clean(Stateless):
    """Apply `steps` to each post's own text, or to the whole thread down to the post."""

    def __init__(self, steps: Sequence[Step] = (), read: Literal["text", "thread"] = "text") -> None:
        self.steps = steps
        self.read = read

    def transform(self, texts: Texts) -> list[str]:
        return [apply(self.steps, getattr(post, self.read)) for post in as_posts(texts)]


class CleanPosts(Stateless):
    """Apply `steps` to a post and to each of its ancestors, for a model that reads them apart."""

    def __init__(self, steps: Sequence[Step] = ()) -> None:
        self.steps = steps

    def transform(self, texts: Texts) -> list[Post]:
        clean = cache(partial(apply, self.steps))
        return [Post(clean(post.text), tuple(map(clean, post.ancestors)), post.group) for post in as_posts(texts)]


def lightly() -> CleanPosts:
    """Our own recipes' cleaning: it leaves case, punctuation and emoji, which carry much of a post's tone."""
    return CleanPosts([normalise, drop_urls, mask_mentions])


def apply(steps: Sequence[Step], text: str) -> str:
    for step in steps:
        text = step(text)
    return " ".join(text.split())


def normalise(text: str) -> str:
    """Undo HTML escapes, and give look-alike characters (ligatures, Arabic presentation forms) one spelling."""
    return unicodedata.normalize("NFKC", html.unescape(text))


def lower(text: str) -> str:
    return text.lower()


def drop_urls(text: str) -> str:
    return URL.sub(" ", text)


def drop_mentions(text: str) -> str:
    return MENTION.sub(" ", text)


def mask_mentions(text: str) -> str:
    return MENTION.sub("@user", text)


def drop_retweet_tags(text: str) -> str:
    return RETWEET.sub(" ", text)


def drop_numbers(text: str) -> str:
    return NUMBER.sub(" ", text)


def collapse_emoji(text: str) -> str:
    """Keep one of each run of the same emoji."""
    return REPEATED_SYMBOL.sub(lambda run: run[1] if emoji.is_emoji(run[1]) else run[0], text)


def keep_words(text: str) -> str:
    return " ".join(words(text))


def keep_words_and_tags(text: str) -> str:
    return " ".join(tagged_words(text))


def keep_words_and_emoji(text: str) -> str:
    """Drop special characters. An emoji stays as one word, its name, so that any word tokeniser keeps it."""
    named = emoji.replace_emoji(text, lambda _, facts: f" emoji_{'_'.join(words(facts['en']))} ")
    return keep_words_and_tags(named)
