"""A whole contest for bots that connect from elsewhere, once for each match."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.changes import as_begun, settle_seed
from referee.admin.contest.entrants import Entrants
from referee.admin.contest.hosted.scheduler import RemoteScheduler, has_absentee
from referee.admin.contest.hosted.start import Start, wait_for_start
from referee.admin.contest.hosted.tokens import load_tokens
from referee.admin.contest.run import opening_notices
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.results import Results
from referee.admin.contest.tournament import Tournament
from referee.admin.progress import Reporter
from referee.admin.series.bots import remote_bot
from referee.admin.series.store.database import Database
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import counted, parse_duration
from referee.engine.files.xml_file import Node
from referee.proxy.players.lobby import Lobby
from referee.proxy.protocol.description import Description


class Hosting(NamedTuple):
    host: str
    port: int
    players: int | None  # Where the file names nobody: how many may enter, first come.
    tokens: Path | None
    wait: str
    start: Start = Start()
    reopen: bool = False  # Whether to play again the matches that were forfeited for absence.


def host_contest(contest: Contest, out: Path, hosting: Hosting, reporter: Reporter) -> None:
    notify = reporter.notice
    patience, names = parse_duration(hosting.wait), _listed(contest, hosting)
    tokens = load_tokens(hosting.tokens, names) if hosting.tokens else None
    size = len(names) or hosting.players or 0
    playing = size - len(contest.config.value.withdrawn)
    if (hosting.start.quorum or 0) > playing:
        raise InputError(f"--quorum can be at most {playing}, which is all the players")

    def gate(hello: Node) -> str | None:
        name = hello.attributes.get("name", "").strip()
        if tokens or name in names:
            return None
        if len(names) >= size:
            return "that name is not in this contest"
        names.append(name)
        notify(f"Entered {len(names)} of {size}: {name}")
        return None

    with Database(out, "contest", write=True) as database:
        contest = as_begun(contest, database)
        seed = settle_seed(contest, database)
        names += [] if names else [entrant.name for entrant in Results(database).entrants()]
        settings = contest.settings
        description = Description(settings.game, settings.time, is_contest=True)
        lobby = Lobby(hosting.host, hosting.port, settings.startup, gate, tokens, description)
        with closing(lobby):
            notify(f"Listening on {hosting.host}:{lobby.port} for {size} players.")
            if tokens:
                notify(f"Give each player its own token from {hosting.tokens}.")
            else:
                notify("warning: without --tokens, any caller can play under any player's name")
            while len(names) < size:
                lobby.poll(0.1)
            entrants = Entrants({name: remote_bot(name) for name in names}, {})
            tournament = Tournament(contest, database, entrants, seed, remote=True)
            notify("\n".join(opening_notices(contest, tournament)))
            if hosting.reopen:
                reopened = counted(tournament.reopen(has_absentee), "match")
                notify(f"Reopened {reopened} that a player had forfeited by being absent.")
            if started := any(hosting.start):
                wait_for_start(hosting.start, lobby, playing, notify)
            else:
                notify("Nobody forfeits until half of the players have come; see --start.")
            scheduler = RemoteScheduler(lobby, patience, tournament.out_of_time, started)
            tournament.play(scheduler, reporter)
            if scheduler.forfeits:
                forfeits = counted(scheduler.forfeits, "match")
                notify(f"Absent players forfeited {forfeits}. To play them, add --reopen.")


def _listed(contest: Contest, hosting: Hosting) -> list[str]:
    config, players = contest.config, contest.config.value.players
    for key in ("roster", "overrides"):
        if getattr(config.value, key):
            raise config.error((key,), f"'{key}' is for submissions, and `serve` has none")
    if players is None:
        if hosting.tokens or (hosting.players or 0) < len(contest.sides):
            advice = f"or give --players with {len(contest.sides)} or more, and no --tokens"
            raise config.error((), f"list the names, as in 'players: [ada, bob]'; {advice}")
        return []
    if isinstance(players, str):
        raise config.error(("players",), "for `serve`, list names, as in 'players: [ada, bob]'")
    names: list[str] = list(players)
    if hosting.players not in (None, len(names)):
        raise InputError(f"the file lists {len(names)} players; leave out --players")
    for index, name in enumerate(names):
        if name in names[:index]:
            raise config.error(("players", index), f"'{excerpt(name)}' is listed twice")
    return names
