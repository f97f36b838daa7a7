"""The file on disk. It keeps its encoding and its line ends, and others' changes are safe."""

import codecs
import hashlib
import re
import stat
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError
from referee.engine.files.text import decode_source, plain_lines, read_bytes, text_source
from referee.engine.files.writing import write_file
from referee.engine.triggers import limits

_MARKS = codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE, codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE
_ENCODINGS = "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252", "latin-1"
_LINE_END = re.compile(r"\r\n|\r|\n")


class ChangedOnDisk(Exception):
    pass


class Stored(NamedTuple):
    """The file as it was when it was read."""

    data: bytes | None  # None if it did not exist.
    text: str

    @property
    def version(self) -> str:
        return "" if self.data is None else hashlib.sha256(self.data).hexdigest()


def load(path: Path) -> Stored:
    if not path.exists():
        return Stored(None, "")
    data = read_bytes(path, limits.FILE_BYTES)
    return Stored(data, decode_source(str(path), data).text)


def checked_text(text: str) -> str:
    """A text from the page, which a file could hold."""
    _check_size(len(text))
    return text_source("", plain_lines(text).encode(errors="replace").decode()).text


def save(path: Path, text: str, version: str) -> tuple[Stored, bool]:
    """Replaces that `version` of the file. Also says whether it had to become UTF-8."""
    old = load(path)
    if old.data is not None and old.text == text:
        return old, False
    if old.data is not None and old.version != version:
        raise ChangedOnDisk
    data, recoded = _encoded(text, old)
    _check_size(len(data))
    target = path.resolve()  # A link would be written in place, and not atomically.
    if old.data is None:
        write_file(target, data)
    else:
        mode = stat.S_IMODE(target.stat().st_mode)
        write_file(target, data, mode)
        with suppress(OSError):
            target.chmod(mode)  # The umask may have taken some of it.
    return Stored(data, text), recoded


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(f"the text is larger than the limit of {limits.FILE_BYTES // 1024} KiB")


def _encoded(text: str, old: Stored) -> tuple[bytes, bool]:
    data = old.data or b""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    raw = text
    for encoding in _ENCODINGS:
        with suppress(UnicodeError, InputError):
            if plain_lines(before := data.removeprefix(mark).decode(encoding)) == old.text:
                raw = _with_line_ends(text, before)
                new = mark + raw.encode(encoding)
                if decode_source("", new).text == text:
                    return new, False
    return raw.encode(), True


def _with_line_ends(text: str, before: str) -> str:
    """A line that was there `before` keeps its own end. A new one gets the commonest."""
    ends = _LINE_END.findall(before)
    counts, lines = Counter(ends), text.split("\n")
    new_ends = [counts.most_common(1)[0][0] if ends else "\n"] * (len(lines) - 1)
    if len(counts) > 1:
        matcher = SequenceMatcher(None, _LINE_END.split(before)[:-1], lines[:-1])
        for _, old, old_end, new, new_end in matcher.get_opcodes():
            size = min(old_end - old, new_end - new)
            new_ends[new : new + size] = ends[old : old + size]
    last = "\x1a" * before.endswith("\x1a")
    raw = "".join(line + end for line, end in zip(lines, [*new_ends, last], strict=True))
    return raw if plain_lines(raw) == text else text  # A CR and an LF may have come together.
