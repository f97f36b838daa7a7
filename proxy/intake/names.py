"""What bots and files are called, and which files are nobody's work."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from referee.engine.files.errors import InputError, excerpt

ARCHIVE_SUFFIXES = (".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tar", ".zip", ".rar", ".7z")
HEADER_SUFFIXES = (".h", ".hh", ".hpp")

JUNK = re.compile(
    r"__macosx|__pycache__|\.ds_store|thumbs\.db|desktop\.ini|\._.*|\.#.*|~\$.*|.*~|.*\.swp"
    r"|\.(git|hg|svn|idea|vs|vscode|gradle|venv|bin|ipynb_checkpoints|(mypy|ruff|pytest)_cache)",
    re.IGNORECASE | re.DOTALL,
)
_DOCUMENT = re.compile(r"readme|licen[cs]e|.*\.(md|txt|pdf|docx?|odt|rtf|html?|csv)", re.IGNORECASE)
_NAMED = re.compile(r"(=?[^=]+)=(.*)", re.DOTALL)


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def stem_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def folders_above(path: str) -> list[str]:
    """From the top folder, which is the empty one, down to the file's own."""
    return ["", *(path[: slash.start()] for slash in re.finditer("/", path))]


def is_tool_name(word: str, own_paths: Iterable[str]) -> bool:
    """Whether a command's first word means an installed program, and not a submission's file."""
    folder, name = posixpath.split(word)
    if folder and not (folder.startswith("/") and folder.endswith("/bin")):
        return False
    is_own = any(stem_of(path).lower() == name.lower() for path in own_paths)
    return not is_own and bool(re.fullmatch(r"[A-Za-z][\w+-]*(\.\d+)*", name))


def words_of(script: str) -> set[str]:
    """Whatever in it could be the name of a file or a tool."""
    return set(re.findall(r"[\w+.-]+", script))


def is_junk(name: str) -> bool:
    """Whether an editor, a tool or the system left this file or folder behind."""
    return bool(JUNK.fullmatch(name))


def is_document(name: str) -> bool:
    return bool(_DOCUMENT.fullmatch(name))


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def default_name(path: Path) -> str:
    """A folder's name, or a file's stem."""
    name = _spelt(Path(os.path.abspath(path)))
    if os.path.isdir(path):
        return name or "bot"
    suffix = next((s for s in ARCHIVE_SUFFIXES if name.lower().endswith(s)), Path(name).suffix)
    return name[: len(name) - len(suffix)] or name


def _spelt(path: Path) -> str:
    """Its name, with any byte that is not UTF-8 (old zips make them) written as an escape."""
    return os.fsencode(path.name).decode(errors="backslashreplace")


def split_name(spec: str) -> tuple[str | None, str]:
    """`NAME=SPEC` in two. The `=` of `./bot --depth=3` or `uci:engine Hash=64` is no such thing."""
    named = _NAMED.fullmatch(spec)
    if not named or re.search(r"[/\\]|\s-|^(uci|builtin):|\.\w+\s", named[1]):
        return None, spec
    return named[1].strip() or None, named[2].strip()


def list_submissions(folder: Path) -> dict[str, Path]:
    """Each folder, archive or source file in `folder`, by the name of its bot."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"cannot list this folder: {error.strerror}", str(folder)) from None
    stems = {
        path: default_name(path)
        for path in paths
        if not (path.name.startswith(".") or is_junk(path.name))
        and (path.is_dir() or not is_document(path.name))
    }
    uses = Counter(stems.values())
    whole = set(map(_spelt, stems))
    return {
        _spelt(path) if uses[stem] > 1 or stem in whole else stem: path
        for path, stem in stems.items()
    }


def listing(names: Iterable[str], most: int = 8) -> str:
    """A few names of files, fit for a message."""
    names = sorted(names)
    shown = ", ".join(excerpt(name, 80) for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")
