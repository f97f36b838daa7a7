"""Finding submissions that share code."""

from pathlib import Path
from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import grading, print_json, print_table, say, warn
from referee.engine.files.writing import check_writable, write_file


def similar(
    submissions: grading.Submissions,
    starter: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="Code that you handed out. Referee's own kits are known."),
    ] = None,
    roster: grading.Roster = None,
    out: Annotated[
        Path, Option(metavar="PATH", help="The page: an .html file, or a folder for it.")
    ] = Path("similar.html"),
    top: Annotated[int, Option(min=1, max=500, help="How many pairs to show.")] = 20,
    as_json: flags.Json = False,
) -> None:
    """Rank pairs of submissions by the code that they share."""
    from referee.admin.grading.exports import similarity_page
    from referee.admin.grading.similarity.pairs import PAGE, compare_download
    from referee.engine.files.units import counted

    page = out if out.suffix.lower() in (".html", ".htm") else out / PAGE
    check_writable(page)
    found = compare_download(submissions, roster, starter or (), top)
    write_file(page, similarity_page(found))
    for line in found.notices:
        warn(line)
    if as_json:
        print_json({"pairs": found.pairs, "notices": found.notices, "page": str(page)})
        return
    say(f"Compared {counted(found.compared, 'submission')}.\n")
    if found.pairs:
        rows = ((f"{pair.share:.0%}", *pair.names) for pair in found.pairs[:top])
        print_table((">Share", "Submission", "Similar to"), rows)
        say("\nA high share is a reason to read the code, and no proof.")
    else:
        say("No two share code of their own.")
    say(f"Side by side: {page}")
