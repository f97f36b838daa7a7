"""What `play` and `serve` share: seating people, and showing a result."""

from collections.abc import Callable, Sequence
from pathlib import Path
from zlib import crc32

from referee.admin.match.log import Log
from referee.admin.match.log_xml import write_log
from referee.admin.match.result import DRAW, Result
from referee.admin.match.settings import MatchSettings
from referee.cli.output import print_json, print_table, say, warn
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import TimeControl
from referee.engine.files.writing import file_stem, unused_name, write_file
from referee.engine.game import GameSpec
from referee.proxy.bot import Bot
from referee.proxy.shell import shell_line

FOULS_FOLDER = Path("referee-fouls")


def person_name(spec: str) -> str | None:
    """The name in `human` or `NAME=human`, or None for a bot."""
    from referee.proxy.intake.names import split_name

    name, rest = split_name(spec)
    return excerpt(name or "human", 60) if rest.strip().lower() == "human" else None


def play_seats(
    settings: MatchSettings,
    specs: Sequence[str],
    bots: Sequence[Bot],
    seed: int,
    clock: TimeControl,
    finished: Callable[[Log], None],
) -> None:
    """`bots` are for those of `specs` that are not people, and `clock` is each person's."""
    if len(bots) == len(specs):
        from referee.admin.match.play import play_match

        finished(play_match(settings, bots, seed))
        return
    from referee.admin.web.seat.person import HumanPlayer
    from referee.admin.web.seat.play import play_with_people

    seats: list[Bot | HumanPlayer] = []
    waiting = iter(bots)
    for name in map(person_name, specs):
        taken = {seat.name for seat in (*seats, *bots)}
        seats.append(HumanPlayer(unused_name(name, taken), clock) if name else next(waiting))
    play_with_people(settings, seats, seed, warn, finished)


def conclude(log: Log, log_path: Path | None, as_json: bool) -> None:
    """Shows the result, and saves the log and a test case for each foul."""
    cases = _save_cases(log, log_path)
    if log_path:  # First, since printing to a closed pipe ends the command.
        write_file(log_path, write_log(log))
    if as_json:
        document = log.result.to_json()
        document["sandbox"] = log.settings.sandbox
        if log.debugged:
            document["debugged"] = log.debugged
        for seat, path in cases.items():
            document["players"][seat]["foul"]["case"] = str(path)
        print_json(document)
    else:
        _show(log.result)
        for seat in log.cases:
            _show_foul(log.result, seat, cases.get(seat), log.settings.game)
    if log.debugged:
        warn(debug_note(log))
    if log.result.starved:
        share = f"{log.host_share():.0%} of the bots' thinking time"
        warn(f"warning: the host took {share}, which can change who wins")


def debug_note(log: Log) -> str:
    names = [player.name for seat, player in enumerate(log.result.players) if seat in log.debugged]
    return f"This was a debug match: {' and '.join(names)} had no sandbox and no clock."


def _save_cases(log: Log, log_path: Path | None) -> dict[int, Path]:
    saved = {}
    for seat, case in log.cases.items():
        player = log.result.players[seat]
        assert player.foul
        name = f"{file_stem(player.name)}-{player.foul.rule}-{crc32(case.encode()):08x}.xml"
        path = (log_path.parent if log_path else Path()) / FOULS_FOLDER / name
        try:
            write_file(path, case)
            saved[seat] = path
        except InputError as error:
            warn(f"warning: the foul's test case was not saved: {error}")
    return saved


def _show(result: Result) -> None:
    turns = f"{result.turns} turn{'s' * (result.turns != 1)}"
    say(f"{result.game}, seed {result.seed}: {result.reason}, after {turns}.\n")
    seats = sorted(enumerate(result.players), key=lambda pair: pair[1].rank)
    words = {DRAW: "finished"} if len(seats) == 1 else {}  # Alone, there is nobody to draw with.
    rows = [
        (
            p.rank,
            p.name,
            seat,
            f"{p.score:g}",
            words.get(p.outcome, p.outcome),
            p.foul.kind if p.foul else "",
        )
        for seat, p in seats
    ]
    print_table((">Rank", "Player", ">Seat", ">Score", "Outcome", "Foul"), rows)
    if result.events:
        say()
    for cycle, seat, kind, text in result.events:
        say(f"After turn {cycle}, {kind} for {result.players[seat].name}: {text}")


def _show_foul(result: Result, seat: int, case: Path | None, game: GameSpec) -> None:
    player = result.players[seat]
    assert player.foul
    kind, rule, _, message, evidence = player.foul
    say(f"\n{player.name}: {kind} ({rule}) {player.foul.when}")
    say("  " + message.replace("\n", "\n  "))
    if evidence:
        say(f"  Sent: {excerpt(evidence, 400)}")
    if message.endswith("BdbQuit"):
        say(f"  To stop at a breakpoint(), play with: {shell_line('--debug', player.name)}")
    if case:
        say(f"  Try a mended bot there: {replay_command(case, game, 'BOT')}")


def replay_command(case: Path, game: GameSpec, bot: str) -> str:
    plugin = ["--game", game.plugin] if game.plugin else []
    return shell_line("referee", "test", str(case), *plugin, "--player", bot)
