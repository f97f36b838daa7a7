"""Marks a contest's site as out of date, until it is written again."""

from contextlib import suppress
from pathlib import Path

from referee.admin.contest.store.results import Results
from referee.engine.files.errors import InputError
from referee.engine.files.writing import write_file, writing_in

FOLDER = "report"
OURS = b'<meta name="generator" content="Referee">'  # As in templates/base.html.
TOP_PAGES = ("index.html", "table.html", "fouls.html")

_NOTICE = (
    b'<p class="panel notice" role="alert"><strong>Out of date.</strong> The contest was run '
    b"again after this page was written. <code>referee report</code> writes it afresh.</p>"
)


class Outdating:
    """Tells whether a run changes what the site shows. Make it before the run opens the store."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._finished_as: object = None
        if (folder / FOLDER).is_dir():
            with suppress(InputError), Results(folder) as results:  # The run says what is wrong.
                self._finished_as = _outline(results) if results.status().finished else None

    def is_due(self) -> bool:
        """Ask from the start of play, when the entrants are stored and matches struck out."""
        if self._finished_as is None:
            return True
        with Results(self._folder) as results:
            return _outline(results) != self._finished_as


def _outline(results: Results) -> object:
    """The format's note follows from the rest, and is complete only at the end of a run."""
    settings, members = results.settings() | {"note": None}, results.database.fact("members")
    return settings, members, results.entrants(), results.status().matches


def marked_front_page(folder: Path) -> Path | None:
    page = folder / FOLDER / TOP_PAGES[0]
    with suppress(OSError):
        return page if _NOTICE in page.read_bytes() else None
    return None


def mark_outdated(folder: Path) -> None:
    """A replay stays true, so it is left alone."""
    site = folder / FOLDER
    with writing_in(site):
        for path in (*(site / name for name in TOP_PAGES), *site.glob("bots/*.html")):
            if path.is_file() and OURS in (page := path.read_bytes()) and _NOTICE not in page:
                write_file(path, page.replace(b"<main>", b"<main>\n" + _NOTICE, 1))
