"""Writing files so that a failure leaves the earlier ones whole."""

import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from sharedtask.core.errors import refuse
from sharedtask.core.locks import writing

PathLike = str | os.PathLike[str]
PLAIN_FILE_ATTRIBUTES = 0o100644 << 16
"""A plain file that all may read and its owner may write. A zip keeps the Unix mode in the upper 16 bits."""


def readable(name: str) -> str:
    """A file's name, or a typed one, as text. Python keeps the bytes that its locale cannot read as surrogates."""
    if name.isascii():
        return name
    try:
        return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:  # Half of a UTF-16 pair, which Windows and JSON allow.
        return name.encode(errors="backslashreplace").decode()


def check_targets(paths: Iterable[Path], inputs: Iterable[object]) -> None:
    """Refuse to write over one of `inputs`, or over anything but a plain file."""
    protected = {Path(path).resolve() for path in inputs if isinstance(path, str | os.PathLike)}
    for path in paths:
        if path.resolve() in protected:
            cause = "the output would overwrite an input"
            raise refuse(cause, "Choose another output", str(path), code="output-is-input", usage=True)
        if path.exists() and not path.is_file():
            cause = "the output exists and is not a plain file"
            raise refuse(cause, "Name a file", str(path), code="output-not-file", usage=True)


def drafts_of(path: Path) -> list[Path]:
    """The drafts of a file that lie beside it."""
    from glob import escape

    return list(path.parent.glob(f".{escape(path.name)}.[0-9]*.part"))


def write_files(files: Mapping[Path, bytes], *, inputs: Iterable[object] = ()) -> None:
    """Write every file beside its place first, then move them all in. Never overwrite one of `inputs`."""
    check_targets(files, inputs)
    drafts: dict[Path, Path] = {}
    with writing():
        try:
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                for abandoned in drafts_of(path):
                    abandoned.unlink(missing_ok=True)
                drafts[path] = path.with_name(f".{path.name}.{os.getpid()}.part")
                drafts[path].write_bytes(content)
            for path, draft in drafts.items():
                draft.replace(path)
        except OSError as error:
            raise refuse(f"cannot write: {error.strerror}", file=str(path), code="cannot-write") from error
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)


def zipped(members: Mapping[str, bytes]) -> bytes:
    """A zip whose bytes depend on its members alone."""
    import zipfile

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = PLAIN_FILE_ATTRIBUTES
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
