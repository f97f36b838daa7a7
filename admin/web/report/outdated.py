"""Marks a contest's site as out of date, until it is written again."""

from pathlib import Path

from referee.engine.files.writing import write_file, writing_in

FOLDER = "report"
OURS = b'<meta name="generator" content="Referee">'  # As in templates/base.html.
TOP_PAGES = ("index.html", "table.html", "fouls.html")

_NOTICE = (
    b'<p class="panel notice" role="alert"><strong>Out of date.</strong> The contest was run '
    b"again after this page was written. <code>referee report</code> writes it afresh.</p>"
)


def mark_outdated(folder: Path) -> Path | None:
    """Gives the front page, if there is one. A replay stays true, so it is left alone."""
    site, front_page = folder / FOLDER, None
    with writing_in(site):
        for path in (*(site / name for name in TOP_PAGES), *site.glob("bots/*.html")):
            if path.is_file() and OURS in (page := path.read_bytes()):
                front_page = front_page or path
                if _NOTICE not in page:
                    write_file(path, page.replace(b"<main>", b"<main>\n" + _NOTICE, 1))
    return front_page
