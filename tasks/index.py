"""Which tasks and competitions are built in. This module is light, so that listing their names is quick."""

from pathlib import Path

BUILTIN = (Path(__file__).parent / "builtin").resolve()


def builtin_file(name: str) -> Path:
    """Where the built-in task of this name has its task file."""
    return BUILTIN / f"{name}.toml"


def task_names() -> list[str]:
    """The names of the built-in tasks, sorted."""
    return sorted(path.stem for path in BUILTIN.glob("*.toml"))


def competition_file(name: str) -> Path:
    """Where the built-in competition of this name has its file."""
    return BUILTIN / "competitions" / f"{name}.toml"


def competition_names() -> list[str]:
    """The names of the built-in competitions, sorted."""
    return sorted(path.stem for path in BUILTIN.glob("competitions/*.toml"))
