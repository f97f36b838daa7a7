"""Text files as people save them. Every file that a user writes is read here."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError

DEFAULT_LIMIT = 256 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Source(NamedTuple):
    """A file's text with `\\n` line ends, and the name to give it in messages."""

    name: str
    text: str

    def error(self, message: str, line: int | None = None, column: int | None = None) -> InputError:
        return InputError(message, self.name, line, column)


def read_source(path: Path, limit: int = DEFAULT_LIMIT) -> Source:
    return decode_source(str(path), read_bytes(path, limit))


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.is_dir():
            raise InputError("this is a folder; name a file", str(path))
        with path.open("rb") as file:
            data = None if path.stat().st_size > limit else file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read this file: {cause}", str(path)) from None
    if data is None or len(data) > limit:
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise InputError(f"the file is larger than the limit of {size}", str(path))
    return data


def decode_source(name: str, data: bytes) -> Source:
    """Reads UTF-8, UTF-16 and UTF-32, and takes anything else for Windows-1252."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("this is not a text file; save it as UTF-8 text", name, line)
    return Source(name, text)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[1:4:2] == b"\0\0" and data[0]:
        return "utf-16-le"
    if data[0:3:2] == b"\0\0" and data[1]:
        return "utf-16-be"
    return "utf-8"


def single_spaced(text: str) -> str:
    """One kind of space, none at the ends, and accents in one form."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())


def folded(text: str) -> str:
    """Letters and digits alone, without case or accents: `O'Neil, Zoë` is `oneilzoe`."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())
