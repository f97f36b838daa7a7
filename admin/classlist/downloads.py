"""From a folder or a zip of submissions to `Handin`s, whichever system it came from."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from referee.admin.classlist.canvas import is_canvas_file, read_canvas
from referee.admin.classlist.gradescope import METADATA, is_gradescope_folder, read_gradescope
from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.moodle import is_moodle_entry, read_moodle
from referee.engine.files.errors import InputError
from referee.engine.files.text import single_spaced
from referee.proxy.intake import list_submissions
from referee.proxy.intake.names import is_junk
from referee.proxy.intake.unpacking.archives import unzip
from referee.proxy.intake.unpacking.files import MAX_BYTES

_SYSTEMS = (
    (is_moodle_entry, read_moodle),
    (is_gradescope_folder, read_gradescope),
    (is_canvas_file, read_canvas),
)
_WRAPPER = re.compile(r"assignment_\d+_export|.*submissions", re.IGNORECASE)
_ATTEMPT = re.compile(r"(.+?)(?: ?\((\d{1,3})\)|[-_ ]attempt[-_ ]?(\d{1,3}))", re.IGNORECASE)


class Download(NamedTuple):
    handins: Sequence[Handin]
    ignored: Sequence[str]  # Documents that are nobody's submission.


@contextmanager
def open_download(
    path: Path,
    roster: Sequence[Person] = (),
    skip: Collection[Path] = (),
    as_bots: bool = False,
    max_size: int = MAX_BYTES,
) -> Iterator[Download]:
    """The files last as long as the block. `skip` are our own files, should they lie there.

    `as_bots` takes a folder that is no course system's as it is, with one bot for each name.
    """
    if not path.exists():
        raise InputError("no such file or folder", str(path))
    with TemporaryDirectory(prefix="referee-download-") as unpacked:
        folder = path if path.is_dir() else Path(unpacked)
        refused = {} if path.is_dir() else unzip(path, folder, max_size)
        ours = {each.resolve() for each in skip}
        download = _read(folder, not path.is_dir(), roster, ours, as_bots)
        if not download.handins:
            raise InputError("there are no submissions here", str(path))
        yield download._replace(handins=[_blamed(each, refused) for each in download.handins])


def _blamed(handin: Handin, refused: dict[Path, str]) -> Handin:
    own = [handin.source] if isinstance(handin.source, Path) else handin.source.values()
    reasons = (why for place, why in refused.items() if any(map(place.is_relative_to, own)))
    return handin._replace(problem=handin.problem or next(reasons, None))


def _read(
    folder: Path, zipped: bool, roster: Sequence[Person], skip: set[Path], as_bots: bool
) -> Download:
    plain = list_submissions(folder)
    paths = [
        path
        for path in sorted(folder.iterdir())
        if not (path.name.startswith(".") or is_junk(path.name) or path.name == METADATA)
        and path.resolve() not in skip
    ]
    if len(paths) == 1 and _is_wrapper(paths[0], zipped):
        return _read(paths[0], False, roster, skip, as_bots)
    handins: list[Handin] = []
    for belongs, read in _SYSTEMS:
        own = [path for path in paths if belongs(path)]
        if own and 2 * len(own) >= len({*own, *(p for p in paths if p in plain.values())}):
            handins, paths = read(own), sorted(set(paths) - set(own))
            break
    left = set(paths)
    if as_bots and not handins:
        return Download([Handin(name, path) for name, path in plain.items() if path in left], ())
    rest = {single_spaced(name): path for name, path in plain.items() if path in left}
    if len(rest) < len(left.intersection(plain.values())):  # Names that differ only in spaces.
        rest = {name: path for name, path in plain.items() if path in left}
    handins += _classroom(folder, rest, roster) or _latest_attempts(rest)
    return Download(handins, sorted(path.name for path in left - set(rest.values())))


def _is_wrapper(path: Path, zipped: bool) -> bool:
    if not path.is_dir() or any(belongs(path) for belongs, _ in _SYSTEMS):
        return False
    return zipped or bool(_WRAPPER.fullmatch(path.name))


def _classroom(folder: Path, found: dict[str, Path], roster: Sequence[Person]) -> list[Handin]:
    """`PREFIX-USER` folders. Both parts may hold hyphens, so the roster says where to cut."""
    if not found or not all(path.is_dir() for path in found.values()):
        return []
    first = next(iter(found))
    cuts = [first[: hyphen.end()] for hyphen in re.finditer("-", first)]
    prefixes = [cut for cut in cuts if all(name.startswith(cut) for name in found)]
    handles = {text.casefold() for person in roster for text in (person.github, person.team)}
    slug = folder.resolve().name.removesuffix("submissions")

    def merit(prefix: str) -> tuple[int, bool, bool, int]:
        matched = sum(name.removeprefix(prefix).casefold() in handles - {""} for name in found)
        cloned = len(found) > 1 and all((path / ".git").exists() for path in found.values())
        return matched, prefix == slug != "", cloned, len(prefix)

    prefix = max(["", *prefixes], key=merit)
    if not prefix or not any(merit(prefix)[:3]):
        return []
    return [
        Handin(name.removeprefix(prefix) or name, path, system="classroom")
        for name, path in found.items()
    ]


def _latest_attempts(found: dict[str, Path]) -> list[Handin]:
    """`ada`, `ada (2)` and `ada-attempt-3` are attempts by one person."""
    attempts = defaultdict(list)
    for name, path in found.items():
        again = _ATTEMPT.fullmatch(name)
        if again and (again[3] or again[1] in found):
            attempts[again[1]].append((int(again[2] or again[3]), path))
        else:
            attempts[name].append((-1, path))
    handins = []
    for name, tries in attempts.items():
        *earlier, (_, latest) = sorted(tries)
        notes = tuple(f"left out {path.name}, an earlier attempt" for _, path in earlier)
        handins.append(Handin(name, latest, notes=notes))
    return handins
