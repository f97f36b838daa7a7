"""Two bots, head to head."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from referee.cli import flags
from referee.cli.match_flags import MatchFlags, open_game, with_match_flags
from referee.cli.output import print_json, say, warn
from referee.engine.files.units import counted

if TYPE_CHECKING:
    from referee.admin.series.compare import Comparison


New = Annotated[str, Argument(metavar="BOT", help="The bot in question: NAME=SPEC or SPEC.")]
Old = Annotated[str, Argument(metavar="BOT", help="The bot to measure it against.")]
Margin = Annotated[
    int, Option("--margin", min=1, max=800, help="The smallest lead, in Elo, that matters.")
]
MaxMatches = Annotated[int, Option("--max-matches", min=1, help="Stop undecided after this many.")]
Openings = Annotated[
    Path | None,
    Option("--openings", metavar="FILE", help="A book of start positions, or `random`."),
]
RankBy = Annotated[
    Literal["score", "wins"] | None,
    Option("--rank-by", case_sensitive=False, help="Default: what the game is played for."),
]

_VERDICTS = {
    "better": "{0} is better than {1}.",
    "worse": "{0} is worse than {1}.",
    "equal": "{0} and {1} are equal to within {2} Elo.",
    "undecided": "Undecided between {0} and {1}. Raise --max-matches or --margin.",
}


@with_match_flags()
def compare(
    given: MatchFlags,
    game: flags.GameName,
    first: New,
    second: Old,
    margin: Margin = 50,
    max_matches: MaxMatches = 2000,
    openings: Openings = None,
    rank_by: RankBy = None,
    reuse: flags.Reuse = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    seed: flags.Seed = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Is the first bot better than the second? Play until a sequential test decides."""
    from referee.admin.series.compare import compare, fewest_seats
    from referee.admin.series.starts import Starts
    from referee.admin.series.workers import Workers
    from referee.cli.output.progress import terminal
    from referee.engine.files.errors import InputError
    from referee.engine.seeds import seed_or_fresh

    if openings and given.position is not None:
        raise InputError("give either --openings or --position, not both")
    rules = open_game(game, option)
    seats = fewest_seats(rules)
    settings = given.settings(rules, seats)._replace(reuse=reuse)
    starts = Starts.read(str(openings or ""), Path, rules, seats)
    bots = given.bots([first, second])
    with Workers(jobs, cluster, terminal()) as workers:
        comparison = compare(
            rules,
            settings,
            bots,
            given.pool(workers, bots, settings, seats),
            workers.reporter,
            seed=seed_or_fresh(seed),
            margin=margin,
            max_matches=max_matches,
            starts=starts,
            rank_by=rank_by,
        )
    if comparison.errors:
        count, error = len(comparison.errors), comparison.errors[0]
        warn(f"warning: deals left out for a failure that was no bot's: {count}. First: {error}")
    if comparison.shares_scores and not comparison.fouls:
        warn(
            "warning: the bots got the same score in every match. If they cooperate in this game, "
            "that says nothing of which is better: rank them in a contest with other partners."
        )
    elif comparison.repetitive:
        warn("warning: every deal went the same way. Vary the start with --openings random.")
    if as_json:
        print_json(comparison.to_json())
    else:
        _show(comparison)


def _show(comparison: "Comparison") -> None:
    facts = comparison.to_json()
    say(_VERDICTS[comparison.verdict].format(*comparison.names, comparison.margin) + "\n")
    say(f"Matches  {facts['matches']:,} on {counted(facts['deals'], 'deal')}, seed {facts['seed']}")
    say(f"Record   {facts['wins']} won, {facts['draws']} drawn, {facts['losses']} lost")
    (_show_scores if comparison.rule else _show_share)(comparison)
    for foul in comparison.fouls.values():
        matches = counted(foul.matches, "match")
        say(f"\n{foul.name}: {foul.kind} ({foul.rule}) in {matches}")
        say("  " + foul.message.replace("\n", "\n  "))
        say(f"  First with seed {foul.seed}, seated {', '.join(foul.seating)}")


def _show_share(comparison: "Comparison") -> None:
    share, low, high = comparison.share
    say(f"Score    {share:.1%} (95% interval: {low:.1%} to {high:.1%})")
    if 0 < share < 1:
        leads = comparison.to_json()["elo"].items()
        elo = {key: "no limit" if lead is None else f"{lead:+}" for key, lead in leads}
        say(f"Elo      {elo['value']} (95% interval: {elo['low']} to {elo['high']})")


def _show_scores(comparison: "Comparison") -> None:
    from referee.admin.series.scores import score_format
    from referee.admin.series.statistics import FEW_DEALS

    figures, deals = comparison.scores(), len(comparison.deals)
    form = score_format(figure.value for figure in figures)
    kind = "rough 95% interval" if deals < FEW_DEALS else "95% interval"
    labels = *(f"Score    {name}: " for name in comparison.names), "Lead     "
    for label, (value, low, high) in zip(labels, figures, strict=True):
        bounds = f" ({kind}: {low:{form}} to {high:{form}})" if deals > 1 else ""
        say(f"{label}{value:{form}}{bounds}")
