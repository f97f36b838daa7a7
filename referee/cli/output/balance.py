"""Shows what `referee balance` measured."""

from collections.abc import Mapping, Sequence

from referee.admin.progress import counted
from referee.admin.series.balance import FIGURES, Balance
from referee.admin.series.statistics import Interval
from referee.cli.output import print_table, say, warn

_HEADERS = (">First player %", ">Draws %", ">Turns")
_SCALES = (100, 100, 1)


def show_balance(balances: Sequence[Balance], title: str) -> None:
    base, *others = balances
    say(f"{title}\n")
    rows = [
        (each.label, each.matches, *_cells(each.figures, {"first_player": each.fair_share}, ""))
        for each in balances
    ]
    print_table(("Set", ">Matches", *_HEADERS), rows)
    if others:
        say()
        no_change = dict.fromkeys(FIGURES, 0.0)
        changes = [(each.label, *_cells(each.change_from(base), no_change, "+")) for each in others]
        print_table((f"Change from {base.label}", *_HEADERS), changes)
    fair = " or ".join(dict.fromkeys(f"{each.fair_share:.0%}" for each in balances))
    what = f"a fair share ({fair})" + (", or no change" if others else "")
    say(f"\nIn brackets: 95% intervals. A * marks one that rules out {what}.")


def warn_of_doubts(balances: Sequence[Balance]) -> None:
    for each in balances:
        start = f"warning: {each.label}:"
        if each.fouls:
            rules = ", ".join(rule for rule, _ in each.fouls.most_common())
            count = counted(each.fouls.total(), "match")
            warn(f"{start} left out {count} in which the bot fouled ({rules}); try `referee play`")
        if each.errors:
            count = counted(len(each.errors), "match")
            warn(f"{start} left out {count} in which the referee failed: {each.errors[0]}")
        if each.distinct * 2 <= each.matches > 1:
            warn(
                f"{start} only {each.distinct} of {each.matches} matches differ; unless the game "
                "is that small, the bot repeats itself and the intervals are too narrow"
            )


def _cells(figures: Mapping[str, Interval], even: Mapping[str, float], sign: str) -> list[str]:
    if not figures:
        return ["–"] * len(FIGURES)
    cells = []
    for name, scale in zip(FIGURES, _SCALES, strict=True):
        value, low, high = (f"{part * scale:{sign}z.0f}" for part in figures[name])
        clear = name in even and not figures[name].low <= even[name] <= figures[name].high
        cells.append(f"{'* ' * clear}{value} ({low} to {high})")
    return cells
