"""From a class's submissions to its pairs, the most alike first."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from referee.admin.classlist.entries import entries
from referee.admin.contest.ladder.class_list import open_submissions
from referee.admin.grading.checks.base import Course
from referee.admin.grading.revisions import rules_digest
from referee.admin.grading.similarity.results import MOST_LEADS, Pair, Similarity
from referee.admin.grading.work import Work
from referee.admin.match.settings import digest
from referee.admin.series.store.database import Database
from referee.engine.files.errors import InputError
from referee.proxy import kits
from referee.proxy.intake import BotBuilder, NoVerdict
from referee.proxy.intake.names import listing, suffix_of

PAGE = "similar.html"

_SHOWN_IN_GRADES = 2 * MOST_LEADS


def compare_download(
    download: Path, roster: Path | None, starters: Sequence[Path], shown: int
) -> Similarity:
    builder = BotBuilder("none")  # It only unpacks: nothing is built or run.
    given = [_starter_folder(builder, path) for path in starters]
    folders, notices = {}, []
    with open_submissions(download, roster, starters) as group:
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


def compare_works(course: Course, works: Sequence[Work], database: Database) -> Similarity:
    """For `grade`, which must go on whatever happens here. A regrade reuses the last result."""
    try:
        starter, form = course.starter(), TypeAdapter(Similarity)
        read = {work.aliases[0]: work.submission for work in works if work.submission}
        digests = [(name, each.digest) for name, each in read.items()]
        key = digest(rules_digest("similar", None), digests, starter and starter.digest)
        if (stored := database.fact("similar", {})).get("key") == key:
            return form.validate_python(stored["found"])
        starters = [starter.folder] if starter and starter.folder else []
        folders = {name: each.folder for name, each in read.items() if each.folder}
        found = _compare(folders, starters, _SHOWN_IN_GRADES)
        found = found._replace(pairs=found.pairs[:_SHOWN_IN_GRADES])
        database.set_facts(similar={"key": key, "found": found})
        return found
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
    suffixes |= {".py"} if ".ipynb" in suffixes else set()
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
