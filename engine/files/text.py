"""Text files as people save them. Every file that a user writes is read here."""

import re
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from referee.engine.files.errors import InputError

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

DEFAULT_LIMIT = 256 * 1024


class Source(NamedTuple):
    """A file's text with `\\n` line ends, and the name to give it in messages."""

    name: str
    text: str

    def error(self, message: str, line: int | None = None, column: int | None = None) -> InputError:
        return InputError(message, self.name, line, column)


def read_source(path: Path, limit: int = DEFAULT_LIMIT) -> Source:
    return decode_source(str(path), read_bytes(path, limit))


def read_shipped(path: Path) -> Source:
    """A file of our own, which is plain UTF-8."""
    return Source(str(path), path.read_text(encoding="utf-8"))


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
    return text_source(name, decoded_text(data))


def text_source(name: str, text: str) -> Source:
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("this is not a text file; save it as UTF-8 text", name, line)
    return Source(name, text)


def decoded_text(data: bytes) -> str:
    return plain_lines(decode(data).unicode_markup or "")


def decode(data: bytes) -> "UnicodeDammit":
    """Latin-1 comes last, so that a byte that Windows-1252 lacks costs no other accent."""
    import json
    import logging

    from bs4.dammit import UnicodeDammit  # Slow to import, and many commands read no file.

    logging.getLogger("bs4.dammit").disabled = True  # It warns of every empty file.
    return UnicodeDammit(
        data, user_encodings=[json.detect_encoding(data), "windows-1252", "latin-1"]
    )


def plain_lines(text: str) -> str:
    """With `\\n` line ends, and without the marks that editors leave at either end."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def single_spaced(text: str) -> str:
    """One kind of space, none at the ends, and accents in one form."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())


def folded(text: str) -> str:
    """Letters and digits alone, without case or accents: `O'Neil, Zoë` is `oneilzoe`."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())
