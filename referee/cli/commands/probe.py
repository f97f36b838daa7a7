"""The search for a situation that breaks a bot."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from referee.cli import flags
from referee.cli.match_flags import MatchFlags, open_game, with_match_flags
from referee.cli.output import print_json, say
from referee.engine.files.errors import InputError
from referee.proxy.shell import shell_line

_MOST_SITUATIONS = 100_000  # The time budget ends the search long before.


@with_match_flags("triggers")
def probe(
    given: MatchFlags,
    game: flags.GameName,
    bot: Annotated[str, Argument(metavar="BOT", help="The bot to try.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to save the cases.")] = Path(
        "referee-fouls"
    ),
    budget: Annotated[str, Option(help="How long to search.")] = "13s",
    seed: Annotated[int, Option(help="Another seed tries other situations.")] = 0,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Search for the smallest situation that breaks a bot."""
    from referee.admin.cases.probe import Search
    from referee.cli.matches import replay_command
    from referee.engine.files.units import parse_duration
    from referee.engine.files.writing import file_stem, write_file

    loaded, seconds = open_game(game, option), parse_duration(budget)
    settings = given.settings(loaded, loaded.seats[0])
    if os.path.isfile(out):
        raise InputError("this is a file; --out takes a folder", str(out))
    (player,) = given.bots([bot])
    search = Search(player, settings, seed, _MOST_SITUATIONS, seconds)
    findings = []
    for finding in search.run():
        path = out / f"{file_stem(player.name)}-{finding.rule}.xml"
        write_file(path, finding.case)
        findings.append(finding._replace(case=str(path)))
    if as_json:
        print_json({"findings": findings, "situations": len(search.verdicts)})
    else:
        limit = f" --time {shell_line(given.time)}" if given.time else ""
        for finding in findings:
            say(finding.message)
            say(f"  Repeat it: {replay_command(Path(finding.case), loaded.spec, bot)}{limit}\n")
        say(f"Situations tried: {len(search.verdicts)}. Rules broken: {len(findings) or 'none'}.")
    raise Exit(bool(findings))
