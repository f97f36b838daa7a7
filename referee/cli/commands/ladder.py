"""A course's site, where students upload bots and a ladder plays them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.engine.files.errors import InputError


def ladder(
    file: Annotated[
        Path | None, Argument(metavar="LADDER.yml", help="The game, the roster and the rules.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", metavar="DIR", help="The folder for all that it stores.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", help="The site's address as students type it, for links."),
    ] = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    demo: Annotated[
        bool, Option("--demo", help="Show a ladder of made-up teams. It needs no file.")
    ] = False,
) -> None:
    """Serve a course's site and play its matches, until stopped. The same command resumes."""
    from referee.cli.ladder.address import Address
    from referee.cli.ladder.demo import run_demo
    from referee.cli.ladder.service import Service, run_ladder

    service = Service(Address.checked(host, port, url), jobs, cluster)
    if demo and file:
        raise InputError("--demo brings its own ladder; leave out the file, or --demo")
    if demo:
        run_demo(out, service)
    elif not file:
        raise InputError("name the ladder's file, or see a made-up ladder with --demo")
    elif not out:
        raise InputError("name a folder for the ladder with --out DIR")
    else:
        run_ladder(file, out, service)
