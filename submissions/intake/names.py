"""What the names of received files and folders can say: a team, a run, or something of the organiser's."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import PurePosixPath

from sharedtask.core.errors import listing, refuse
from sharedtask.core.wording import Note, option
from sharedtask.reading.archives import WORDS_FOR_A_RUN
from sharedtask.reading.names import GOLD_WORDS

RUN_WORDS = WORDS_FOR_A_RUN | {
    *("runs", "result", "answer", "answers", "labels", "test", "system", "attempt", "try", "version", "v", "r"),
    *("new", "old", "fixed", "corrected", "updated", "copy", "best", "last", "latest", "resubmission", "my", "out"),
}
ANSWER_WORDS = GOLD_WORDS | {"groundtruth", "goldstandard", "answerkey", "key", "solution", "solutions", "ref"}
DATA_WORDS = ANSWER_WORDS | {
    *("label", "labels", "labeled", "labelled", "answers", "ans", "annotated", "annotations", "test", "testset"),
    *("train", "training", "dev", "data", "dataset", "private", "organiser", "organisers", "organizer", "organizers"),
    *("sample", "template", "example"),
}
FILLER_WORDS = {"with", "and", "of", "set", "standard", "ground", "full", "public", "backup", "original", "secret"}
CONTAINER_WORDS = {
    *("submissions", "resubmissions", "runs", "entries", "uploads", "teams", "participants", "inbox", "received"),
    *("download", "downloads", "attachments", "email", "emails", "form", "forms", "responses", "codalab"),
}
"""A folder with one of these words in its name holds teams. So does one with nothing but those below."""
WEAK_CONTAINER_WORDS = {
    *("submitted", "results", "predictions", "outputs", "systems", "mail", "files", "all", "batch", "day", "round"),
    *("week", "final", "official", "test", "dev", "evaluation", "eval", "phase", "corrected", "new", "updated"),
}
MONTH = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(|uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)")
ASIDE_WORDS = {
    *("late", "old", "withdrawn", "rejected", "invalid", "broken", "disqualified", "excluded"),
    *("backup", "backups", "trash", "duplicates", "superseded", "deadline"),
}
MARKED_ASIDE = re.compile(r"(?:[_(\[]|- )(?:late|old|withdrawn|disqualified|rejected)[)\]]?$", re.IGNORECASE)
SYSTEM_WORD = re.compile(
    r"bert|xlm|lstm|svm|cnn|gpt|llm|llama|muril|tfidf|ensemble|baseline|model|primary|contrastive|constrained|shot"
    r"|\b(?:lr|nb|rf|gru|mlp|svc|xgb|base|large)\b"
)
"""In a file's name, a sign of one team's system and not of a team."""
SAMPLE_WORDS = {"sample", "example", "template"}
REPEAT = re.compile(
    r"^copy of |^run[ _-]?\d+[ _.-]+|[ _.-]+run[ _-]?\d+(?![^\W_]).*$"
    r"|(?:[ _.-]+(?:(?:submission|sub|attempt|version|v|copy|contrastive)[ _-]?\d+|\d{4}-\d\d-\d\d"
    r"|final|copy|fixed|corrected|updated|revised|resubmission|primary|contrastive)| ?\(\d{1,2}\))+$",
    re.IGNORECASE,
)
"""What people and programs add to a name to tell a second file from the first."""
INNER_SUFFIX = re.compile(r"\.(csv|tsv|txt|jsonl?|conll|xlsx|tar|zip)$", re.IGNORECASE)
RUN_NUMBER = re.compile(r"run[ _-]?\d", re.IGNORECASE)
TYPO_SIMILARITY = 0.8
"""How alike two names must be, by difflib's ratio, for one to be taken for a slip in typing the other."""
SHORTEST_TELLING_NAME = 3
"""Teams whose names share fewer letters than this may do so by chance."""
TEAMS_SHOWN = 3


def stem_of(name: str) -> str:
    """A file's name without its suffixes, as in .csv.zip."""
    stem = PurePosixPath(name).stem
    return INNER_SUFFIX.sub("", stem) or stem


def with_last_as_stem(parts: Sequence[str]) -> list[str]:
    """The parts of a path, with the suffixes taken off the file's name."""
    if not parts:
        return []
    return [*parts[:-1], stem_of(parts[-1])]


def words_in(name: str) -> list[str]:
    """The runs of letters in a name, in lower case."""
    return re.findall(r"[^\W\d_]+", name.casefold())


def close_match(name: str, choices: Iterable[str]) -> str | None:
    """The choice of which `name` is most likely a mistyping, if any is near enough."""
    matches = get_close_matches(name, list(choices), n=1, cutoff=TYPO_SIMILARITY)
    return matches[0] if matches else None


def is_run_name(name: str) -> bool:
    """Whether it only says that the file is a run, as predictions_v2 does."""
    words = words_in(name)
    return bool(words) and RUN_WORDS.issuperset(words)


def is_data_name(name: str, topic: str = "") -> bool:
    """Whether it is a name for the task's own data, such as test_labels_v2, and hardly a team's."""
    words = set(words_in(name)) - set(words_in(topic))
    return bool(words & DATA_WORDS) and words <= DATA_WORDS | FILLER_WORDS | RUN_WORDS


def is_called_answers(name: str) -> bool:
    """Whether any word of it is one for the gold labels."""
    return not ANSWER_WORDS.isdisjoint(words_in(name))


def is_sample_name(name: str) -> bool:
    """Whether it is a name for the organiser's example of a run, such as sample_submission."""
    words = set(words_in(name))
    if words.isdisjoint(SAMPLE_WORDS) or words.isdisjoint(RUN_WORDS):
        return False
    return words <= SAMPLE_WORDS | RUN_WORDS


def mentions_a_sample(file: str) -> bool:
    """Whether a file's own name has a word such as sample."""
    return not SAMPLE_WORDS.isdisjoint(words_in(stem_of(file)))


def is_container_name(name: str) -> bool:
    """Whether a folder is named for how or when its files came."""
    words = set(words_in(name))
    if not words:
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", name))
    if words & CONTAINER_WORDS or words <= WEAK_CONTAINER_WORDS:
        return True
    has_only_months = all(map(MONTH.fullmatch, words))
    return has_only_months and any(map(str.isdigit, name))


def is_collection_name(name: str) -> bool:
    """Whether a zip is named as one of many teams' runs is. aurora_runs is not."""
    words = set(words_in(name))
    if words.isdisjoint(CONTAINER_WORDS):
        return False
    return name.startswith("drive-") or words <= CONTAINER_WORDS | WEAK_CONTAINER_WORDS


def is_marked_aside(name: str) -> bool:
    """Whether a name ends in a mark such as _withdrawn."""
    return bool(MARKED_ASIDE.search(name))


def is_set_aside(name: str) -> bool:
    """Whether a name is marked aside, or says nothing but that, as late_submissions does."""
    if is_marked_aside(name):
        return True
    words = set(words_in(name))
    if words.isdisjoint(ASIDE_WORDS):
        return False
    return words <= {"after", "past", *ASIDE_WORDS, *CONTAINER_WORDS, *WEAK_CONTAINER_WORDS}


def team_key(team: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", team).casefold()
    folded = unicodedata.normalize("NFKC", folded)  # Folding the case can undo the normal form.
    return "".join(filter(_is_visible, folded))


def _is_visible(character: str) -> bool:
    return not character.isspace() and unicodedata.category(character) != "Cf"


def one_spelling(teams: Iterable[str]) -> dict[str, str]:
    """Each typed name's standard spelling: the commonest among those of its team."""
    times = Counter(teams)
    standard: dict[str, str] = {}
    for team in sorted(times, key=lambda team: (-times[team], team)):
        standard.setdefault(team_key(team), team.strip())
    return {team: standard[team_key(team)] for team in times}


def base_name(name: str) -> str:
    """A name without what tells a second file from the first, unless that is all of it."""
    return REPEAT.sub("", name) or name


def without_repeats(names: Iterable[str]) -> dict[str, str]:
    """The team of each file's or folder's name. `aurora (1)` and `aurora_run2` are aurora's, if both are there."""
    bases = {name: base_name(name) for name in names}
    spellings = defaultdict(set)
    for name, base in bases.items():
        spellings[team_key(base)].add(team_key(name))
    shared = {key for key, group in spellings.items() if len(group) > 1}
    teams = {}
    for name, base in bases.items():
        is_numbered_like_others = bool(shared) and bool(RUN_NUMBER.search(name))
        is_repeat = team_key(base) in shared or is_numbered_like_others
        if is_repeat and not is_run_name(base):
            teams[name] = base
        else:
            teams[name] = name
    return teams


def refuse_split_teams(teams: Iterable[str]) -> None:
    """Stop at names from files that differ in punctuation alone, or where several are numbered as runs would be."""
    spellings = defaultdict(set)
    numbered = defaultdict(set)
    for team in teams:
        base = REPEAT.sub("", team).casefold()
        unpunctuated = re.sub(r"[\s_.-]+", " ", base)
        spellings[unpunctuated].add(team)
        if match := re.fullmatch(r"(.+)[ _-]\d", team):
            numbered[team_key(match[1])].add(team)
    doubtful = [group for key, group in spellings.items() if len(group) > 1 and not is_run_name(key)]
    series = [group for group in numbered.values() if len(group) > 1]
    if len(series) > 1:
        doubtful += series
    if doubtful:
        cause = f"{_first_few(doubtful[0])} could be one team's runs, or a team each"
        remedy = "Give each team a folder, or give a manifest. To rank every file, give " + option("all_runs", True)
        raise refuse(cause, remedy, code="ambiguous-teams")


def lookalike_notes(teams: Iterable[str]) -> list[Note]:
    """Teams stay apart whose names differ in punctuation, accents, a number or an added word, and are pointed out."""
    bases = {team: REPEAT.sub("", team) for team in teams}
    known = {_bare(base) for base in bases.values()}
    groups = defaultdict(set)
    for team, base in bases.items():
        without_last_word = _bare(base.rpartition("_")[0])
        if without_last_word in known:
            groups[without_last_word].add(team)
        else:
            groups[_bare(base)].add(team)
    alike = [group for key, group in groups.items() if len(group) > 1 and _is_telling(key)]
    if not alike or len(groups) == 1:
        return []
    names = listing(sorted(map(_first_few, alike)))
    text = f"these count as different teams: {names}. If they are one, give them one name in a manifest"
    return [Note(text, code="lookalike-teams")]


def _is_telling(shared_name: str) -> bool:
    return len(shared_name) >= SHORTEST_TELLING_NAME and shared_name != "team"


def _first_few(teams: Iterable[str]) -> str:
    return " and ".join(sorted(teams)[:TEAMS_SHOWN])


def _bare(team: str) -> str:
    """A name without case, accents, punctuation or a last number."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", team.casefold()))
    return "".join(letters).rstrip("0123456789")
