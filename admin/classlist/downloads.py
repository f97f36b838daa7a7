"""From a folder or a zip of submissions to `Handin`s, whichever system it came from."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.several_archives import with_archives_opened
from referee.admin.classlist.systems import blackboard, brightspace, canvas, gradescope, moodle
from referee.admin.classlist.systems.folders import read_folders
from referee.engine.files.errors import InputError
from referee.engine.files.text import single_spaced
from referee.proxy.intake import list_submissions
from referee.proxy.intake.names import is_junk
from referee.proxy.intake.unpacking.archives import unzip
from referee.proxy.intake.unpacking.files import MAX_BYTES

_Reader = Callable[[Sequence[Path], Sequence[Person]], list[Handin]]

# Canvas comes last, since the others' names may hold two numbers as well.
_SYSTEMS: Sequence[tuple[Callable[[Path], bool], _Reader]] = (
    (moodle.is_moodle_entry, moodle.read_moodle),
    (blackboard.is_blackboard_file, blackboard.read_blackboard),
    (brightspace.is_brightspace_entry, lambda paths, _: brightspace.read_brightspace(paths)),
    (gradescope.is_gradescope_folder, lambda paths, _: gradescope.read_gradescope(paths)),
    (canvas.is_canvas_file, canvas.read_canvas),
)
_WRAPPER = re.compile(r"assignment_\d+_export|.*submissions", re.IGNORECASE)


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
    with ExitStack() as kept:

        def new_folder() -> Path:  # Only on need, since a run that is killed leaves it behind.
            return Path(kept.enter_context(TemporaryDirectory(prefix="referee-download-")))

        folder = path if path.is_dir() else new_folder()
        refused = {} if path.is_dir() else unzip(path, folder, max_size)
        ours = {each.resolve() for each in skip}
        download = _read(folder, not path.is_dir(), roster, ours, as_bots)
        if not download.handins:
            raise InputError("there are no submissions here", str(path))
        handins = [_blamed(each, refused) for each in download.handins]
        handins = [
            with_archives_opened(each, new_folder, max_size) if each.system or not as_bots else each
            for each in handins
        ]
        yield download._replace(handins=handins)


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
        if not (path.name.startswith(".") or is_junk(path.name) or path.name == gradescope.METADATA)
        and path.resolve() not in skip
    ]
    if len(paths) == 1 and _is_wrapper(paths[0], zipped):
        return _read(paths[0], False, roster, skip, as_bots)
    handins: list[Handin] = []
    for belongs, read in _SYSTEMS:
        own = [path for path in paths if belongs(path)]
        if as_bots and read is canvas.read_canvas and not canvas.has_real_ids(own):
            continue
        if own and 2 * len(own) >= len({*own, *(p for p in paths if p in plain.values())}):
            handins, paths = read(own, roster), sorted(set(paths) - set(own))
            break
    left = set(paths)
    if as_bots and not handins:
        return Download([Handin(name, path) for name, path in plain.items() if path in left], ())
    rest = {single_spaced(name): path for name, path in plain.items() if path in left}
    if len(rest) < len(left.intersection(plain.values())):  # Names that differ only in spaces.
        rest = {name: path for name, path in plain.items() if path in left}
    handins += read_folders(folder, rest, roster)
    return Download(handins, sorted(path.name for path in left - set(rest.values())))


def _is_wrapper(path: Path, zipped: bool) -> bool:
    if not path.is_dir() or any(belongs(path) for belongs, _ in _SYSTEMS):
        return False
    return zipped or bool(_WRAPPER.fullmatch(path.name))
