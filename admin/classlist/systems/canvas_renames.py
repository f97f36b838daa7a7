"""Gives files back the names that they had before Canvas made them unique.

A name that the student has used before gets `-1` to `-7`, and then `-UUID`, whatever its type.
But a student may also have chosen `case-1.xml`, so the submission's own text is asked first.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from referee.admin.classlist.handin import Handin
from referee.admin.classlist.programs import is_entry_point, is_program
from referee.proxy.intake.names import is_archive, stem_of

_SUFFIX = r"((?:\.[a-z][a-z0-9]*)*(?:\.[a-z0-9]*)?)"
_UUID = re.compile(
    rf"(.+)-[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}{_SUFFIX}", re.IGNORECASE
)
_NUMBER = re.compile(rf"(.+)-[1-9]\d?{_SUFFIX}", re.IGNORECASE)
_TEXT_BYTES = 256 * 1024


def restore_names(handin: Handin, uploads: Sequence[tuple[str, Path]]) -> Handin:
    """`uploads` are names and files, the earliest first."""
    texts = {path: _text(path) if is_program(_earliest(file)) else "" for file, path in uploads}
    by_name = defaultdict(list)
    for file, path in uploads:
        others = "\n".join(text for other, text in texts.items() if other != path)
        by_name[_own_name(file, others)].append((file, path))
    source: dict[str, Path] = {}
    notes, left_out, guess = [], [], ""
    for name, files in by_name.items():
        *earlier, (file, path) = files
        if earlier and not all(
            _are_versions(name, texts[each], texts[path]) for _, each in earlier
        ):
            source |= dict(files)
            guess = f"Several files may be versions of {name}, and we kept their numbered names."
            continue
        source[name] = path
        if file != name:
            notes.append(f"read {file} as {name}")
        elif (original := _earliest(file)) not in by_name and _may_need(original, texts):
            source[original] = path
        left_out += [f"{each}, since {file} was uploaded after it" for each, _ in earlier]
        if earlier:
            guess = f"Several files may be versions of {name}, and we took {file}."
    return handin._replace(source=source, notes=tuple(notes), left_out=tuple(left_out), guess=guess)


def _own_name(file: str, texts: str) -> str:
    """Numbered cases and data are common, so those lose a number only if the code asks for that."""
    if found := _UUID.fullmatch(file):
        file = found[1] + found[2]
    names = _earlier_names(file)
    mentioned = (n for n in names if re.search(rf"(?<![\w-]){re.escape(n)}(?![\w-])", texts))
    runs = is_program(names[-1]) or is_archive(names[-1]) or "." not in names[-1]
    return next(mentioned, names[-1] if runs else file)


def _earlier_names(file: str) -> list[str]:
    """`file`, and then each name that Canvas could have made the one before from."""
    names = [file]
    while found := _UUID.fullmatch(names[-1]) or _NUMBER.fullmatch(names[-1]):
        names.append(found[1] + found[2])
    return names


def _earliest(file: str) -> str:
    return _earlier_names(file)[-1]


def _may_need(name: str, texts: dict[Path, str]) -> bool:
    """Code may put a name together, as in `"weights" + suffix`. The file then gets both names."""
    return any(
        re.search(rf"[\"'/]{re.escape(stem_of(name))}[\"'.]", text) for text in texts.values()
    )


def _are_versions(name: str, one: str, other: str) -> bool:
    """Unlike `part-1.c` and `part-2.c`. Data and archives have no text here, and so are."""
    alike = SequenceMatcher(None, one.split("\n"), other.split("\n")).quick_ratio() >= 0.5
    return alike or is_entry_point(name)


def _text(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_TEXT_BYTES).decode(errors="replace").strip()
    return ""
