"""Everything that grading writes into its folder."""

import json
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from referee.admin.grading.exports import gradebooks
from referee.admin.grading.exports.feedback import PAGE, feedback_files, render, zipped
from referee.admin.grading.exports.results import gradescope_results
from referee.admin.grading.exports.returns import (
    CANVAS_ZIP,
    MOODLE_ZIP,
    Address,
    group_addresses,
    own_address,
)
from referee.admin.grading.gradebook.grades import Gradebook
from referee.admin.grading.similarity import pairs
from referee.admin.grading.similarity.results import Similarity
from referee.admin.series.store.database import has_store
from referee.admin.series.store.jobs import Jobs
from referee.engine.files.errors import InputError
from referee.engine.files.writing import FileNames, write_folder, writing_in

FEEDBACK, STAFF = "feedback", "staff"

_TABLES = {
    "grades.csv": gradebooks.grades_csv,
    "canvas.csv": gradebooks.canvas_csv,
    "moodle.csv": gradebooks.moodle_csv,
    "moodle-worksheet.csv": gradebooks.moodle_worksheet,
}
_OURS = (FEEDBACK, STAFF, *_TABLES, CANVAS_ZIP, MOODLE_ZIP)
# A folder from version 1.0 may hold the user's own files of these names, so none is just removed.
_LATER_TABLES = {
    "blackboard.csv": gradebooks.blackboard_csv,
    "brightspace.csv": gradebooks.brightspace_csv,
}


def claim_folder(out: Path) -> None:
    """Exports replace those of the last run, and must replace nothing else."""
    if not has_store(out) and (
        taken := [n for n in (*_OURS, *_LATER_TABLES) if (out / n).exists()]
    ):
        message = f"it already holds {', '.join(taken)}, which grading would replace"
        raise InputError(f"{message}; name another folder", str(out))


def claim_feedback_folder(out: Path, submission: Path) -> None:
    """For one student's feedback, which holds a copy of the submission."""
    inside, work = out.resolve(), submission.resolve()
    if inside.is_relative_to(work) or work.is_relative_to(inside):
        raise InputError("--out must lie apart from the submission", str(out))
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        message = "there is something here already; remove it, or name a new folder"
        raise InputError(message, str(out))


def write_exports(book: Gradebook, out: Path, store: Jobs) -> None:
    """They are drafted aside, so that a run that is cut short leaves the last ones whole."""
    draft = out / ".draft"
    with writing_in(out):
        _remove(draft)
        draft.mkdir()
        for name, table in (_TABLES | _LATER_TABLES).items():
            if text := table(book):
                # Excel needs the mark to read UTF-8. The importers are safer without it.
                encoding = "utf-8-sig" if name == "grades.csv" else "utf-8"
                (draft / name).write_bytes(text.encode(encoding, errors="replace"))
        _write_feedback(book, draft, store)
        if book.similarity.compared > 1:
            (draft / pairs.PAGE).write_bytes(similarity_page(book.similarity))
        for name in {*_OURS, *(path.name for path in draft.iterdir())}:
            _remove(out / name)
            if (draft / name).exists():
                (draft / name).rename(out / name)
        draft.rmdir()


def similarity_page(found: Similarity) -> bytes:
    return render("similar.html", found=found)


def _write_feedback(book: Gradebook, out: Path, store: Jobs) -> None:
    folders = FileNames()
    with ExitStack() as opened:
        archives: dict[str, ZipFile] = {}

        def send_back(address: Address, files: Mapping[str, bytes]) -> None:
            archive, name = address
            if archive not in archives:
                archives[archive] = opened.enter_context(ZipFile(out / archive, "w", ZIP_DEFLATED))
            content = zipped(files) if name.lower().endswith(".zip") else files[PAGE]
            archives[archive].writestr(name.encode(errors="replace").decode(), content)

        for grade in book.grades:
            folder, files = folders.new(grade.name), feedback_files(book.rubric, grade, store)
            write_folder(files.items(), out / FEEDBACK / folder)
            results = json.dumps(gradescope_results(book.rubric, grade), indent=1)
            page = feedback_files(book.rubric, grade, store, staff=True)[PAGE]
            write_folder([(PAGE, page), ("results.json", results.encode())], out / STAFF / folder)
            if address := own_address(grade):
                send_back(address, files)
        for address, grade in group_addresses(book.grades):
            send_back(address, feedback_files(book.rubric, grade, store))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
