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
"""A symbol and its repeats. One that goes on with a mark, a joiner or a skin tone is another symbol."""


class Clean(Stateless):
    """Apply `steps` to each post's own text, or to the whole thread down to the post."""

    def __init__(self, steps: Sequence[Step] = (), read: Literal["text", "thread"] = "text") -> None:
        self.steps = steps
        self.read = read

    def transform(self, texts: Texts) -> list[str]:
        """One cleaned text for each post."""
        return [apply(self.steps, getattr(post, self.read)) for post in as_posts(texts)]


class CleanPosts(Stateless):
    """Apply `steps` to a post and to each of its ancestors, for a model that reads them apart."""

    def __init__(self, steps: Sequence[Step] = ()) -> None:
        self.steps = steps

    def transform(self, texts: Texts) -> list[Post]:
        """The same posts, cleaned. Each distinct text is cleaned once, since the posts of a thread share ancestors."""
        clean = cache(partial(apply, self.steps))
        cleaned = []
        for post in as_posts(texts):
            text = clean(post.text)
            ancestors = tuple(map(clean, post.ancestors))
            cleaned.append(Post(text, ancestors, post.group))
        return cleaned


def lightly() -> CleanPosts:
    """Our own recipes' cleaning: it leaves case, punctuation and emoji, which carry much of a post's tone."""
    return CleanPosts([normalise, drop_urls, mask_mentions])


def apply(steps: Sequence[Step], text: str) -> str:
    """Each step in turn, then one space between words, so that a step may leave gaps."""
    for step in steps:
        text = step(text)
    return " ".join(text.split())


def normalise(text: str) -> str:
    """Undo HTML escapes, and give look-alike characters (ligatures, Arabic presentation forms) one spelling."""
    return unicodedata.normalize("NFKC", html.unescape(text))


def lower(text: str) -> str:
    """Put the text in lower case."""
    return text.lower()


def drop_urls(text: str) -> str:
    """Remove what starts with `http://`, `https://` or `www.`, up to the next space."""
    return URL.sub(" ", text)


def drop_mentions(text: str) -> str:
    """Remove each `@name`."""
    return MENTION.sub(" ", text)


def mask_mentions(text: str) -> str:
    """Turn each `@name` into `@user`, which shows that someone is addressed but not who."""
    return MENTION.sub("@user", text)


def drop_retweet_tags(text: str) -> str:
    """Remove `RT`. It must still be in capitals."""
    return RETWEET.sub(" ", text)


def drop_numbers(text: str) -> str:
    """Remove the digits of any script, also within words."""
    return NUMBER.sub(" ", text)


def collapse_emoji(text: str) -> str:
    """Keep one of each run of the same emoji."""
    return REPEATED_SYMBOL.sub(_once_if_emoji, text)


def _once_if_emoji(repeats: regex.Match[str]) -> str:
    symbol = repeats[1]
    if emoji.is_emoji(symbol):
        return symbol
    return repeats[0]


def keep_words(text: str) -> str:
    """Drop punctuation, symbols and emoji."""
    return " ".join(words(text))


def keep_words_and_tags(text: str) -> str:
    """Drop punctuation, symbols and emoji, but for the sign of a hashtag or a mention."""
    return " ".join(tagged_words(text))


def keep_words_and_emoji(text: str) -> str:
    """Drop special characters. An emoji stays as one word, its name, so that any word tokeniser keeps it."""
    named = emoji.replace_emoji(text, _emoji_as_word)
    return keep_words_and_tags(named)


def _emoji_as_word(_symbol: str, facts: dict[str, str]) -> str:
    name = "_".join(words(facts["en"]))
    return f" emoji_{name} "
