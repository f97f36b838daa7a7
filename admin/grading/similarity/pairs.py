"""From a class's submissions to its pairs, the most alike first."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from referee.admin.classlist.entries import entries, open_class_list
from referee.admin.grading.checks.base import Course
from referee.admin.grading.work import Work
from referee.engine.files.errors import InputError
from referee.proxy import kits
from referee.proxy.intake import BotBuilder, NoVerdict
from referee.proxy.intake.names import listing, suffix_of

if TYPE_CHECKING:
    from referee.admin.grading.similarity.passages import Excerpt

PAGE = "similar.html"

_LEAD = 0.33  # As copydetect's own report.
_MOST_LEADS = 10


class Pair(NamedTuple):
    names: tuple[str, str]
    share: float  # Of the own code of the one that has less.


class Similarity(NamedTuple):
    pairs: Sequence[Pair] = ()  # All that share anything.
    passages: Sequence[Sequence[tuple["Excerpt", "Excerpt"]]] = ()  # Of the first few pairs.
    compared: int = 0
    notices: Sequence[str] = ()
    failure: str = ""

    def leads(self) -> list[Pair]:
        """The pairs that are worth a mention among the grades."""
        return [pair for pair in self.pairs[:_MOST_LEADS] if pair.share >= _LEAD]


def compare_download(
    download: Path, roster: Path | None, starters: Sequence[Path], shown: int
) -> Similarity:
    builder = BotBuilder("none")  # It only unpacks: nothing is built or run.
    given = [_starter_folder(builder, path) for path in starters]
    folders, notices = {}, []
    with open_class_list(download, roster, starters) as group:
        for name, handin, _ in entries(group):
            try:
                work = None if handin.problem else builder.receive(handin.source, name)
            except (InputError, NoVerdict) as error:
                notices.append(f"{name}: not compared: {error.message}")
                continue
            if work and work.folder:
                folders[name] = work.folder
            else:
                notices.append(f"{name}: not compared: {work.failure if work else handin.problem}")
    found = _compare(folders, given, shown)
    return found._replace(notices=[*group.notices, *notices, *found.notices])


def compare_works(course: Course, works: Sequence[Work]) -> Similarity:
    """For `grade`, which must go on whatever happens here."""
    try:
        starter = course.starter()
        starters = [starter.folder] if starter and starter.folder else []
        folders = {
            w.aliases[0]: w.submission.folder for w in works if w.submission and w.submission.folder
        }
        return _compare(folders, starters, 2 * _MOST_LEADS)
    except Exception as error:
        return Similarity(failure=f"The submissions could not be compared for shared code: {error}")


def _starter_folder(builder: BotBuilder, path: Path) -> Path:
    """Unpacked as a submission is."""
    starter = builder.receive(path, "starter")
    if not starter.folder:
        raise InputError(f"this starter code cannot be read: {starter.failure}", str(path))
    return starter.folder


def _compare(folders: Mapping[str, Path], starters: Sequence[Path], shown: int) -> Similarity:
    """`folders` hold unpacked submissions, by name. Our own kits count as starter code too."""
    import numpy as np

    from referee.admin.grading.similarity.code import read_code, source_files
    from referee.admin.grading.similarity.passages import shared_passages
    from referee.admin.grading.similarity.shares import find_shares

    sources = {name: source_files(folder) for name, folder in folders.items()}
    empty = [name for name, files in sources.items() if not files]
    notices = [f"No source code to compare: {'; '.join(empty)}"] if empty else []
    names = [name for name in sources if name not in empty]
    if len(names) < 2:
        return Similarity(compared=len(names), notices=notices)
    codes = [read_code(sources[name]) for name in names]
    for name, code in zip(names, codes, strict=True):
        if code.skipped:
            notices.append(f"{name}: too large or too slow to compare: {listing(code.skipped)}")
    suffixes = {suffix_of(file.path) for code in codes for file in code.files}
    suffixes |= {".c"} if suffixes & {".h", ".cc", ".cpp", ".cxx"} else set()
    suffixes |= {".js"} if suffixes & {".mjs", ".cjs", ".ts"} else set()
    ours = source_files(Path(kits.__file__).with_name("templates"))
    starter = [{name: path} for name, path in ours.items() if suffix_of(name) in suffixes]
    starter += [{n: path} for folder in starters for n, path in source_files(folder).items()]
    matrix, runs = find_shares(codes, list(map(read_code, starter)))
    places = sorted(
        zip(*np.nonzero(np.triu(matrix.round(3), 1)), strict=True), key=lambda at: -matrix[at]
    )
    pairs = [Pair((names[a], names[b]), round(float(matrix[a, b]), 3)) for a, b in places]
    passages = [
        shared_passages((codes[a], codes[b]), (runs[a].tolist(), runs[b].tolist()))
        for a, b in places[:shown]
    ]
    return Similarity(pairs, passages, len(names), notices)
