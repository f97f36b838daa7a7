"""Shows what `referee balance` measured."""

from collections.abc import Mapping, Sequence

from referee.admin.series.balance import Balance
from referee.admin.series.scores import score_format
from referee.admin.series.statistics import FEW_DEALS, Interval
from referee.cli.output import print_table, say, warn
from referee.engine.files.units import counted

_HEADERS = {
    "first_player": ">First player %",
    "draws": ">Draws %",
    "length": ">Turns",
    "score": ">Score",
    "score_lead": ">First player's lead",
}
_SHARES = ("first_player", "draws")


def show_balance(balances: Sequence[Balance], title: str, shown: Sequence[str]) -> None:
    base, *others = balances
    one_side = base.fair_share == 1
    titles = _HEADERS | ({"first_player": ">Won %"} if one_side else {})
    headers = [titles[name] for name in shown]
    score = score_format(each.figures["score"].value for each in balances if each.figures)
    forms = {name: score if name.startswith("score") else "z.0f" for name in shown}
    rows = []
    for each in balances:
        even = {} if one_side else {"first_player": each.fair_share, "score_lead": 0}
        rows.append((each.label, each.matches, *_cells(each.figures, even, forms, "")))
    say(f"{title}\n")
    print_table(("Set", ">Matches", *headers), rows)
    if others:
        say()
        none = dict.fromkeys(shown, 0.0)
        changes = [(e.label, *_cells(e.change_from(base), none, forms, "+")) for e in others]
        print_table((f"Change from {base.label}", *headers), changes)
    fair = " or ".join(dict.fromkeys(f"{each.fair_share:.0%}" for each in balances))
    ruled_out = [f"a fair share ({fair})"] * (not one_side) + ["no change"] * bool(others)
    star = f" A * marks one that rules out {', or '.join(ruled_out)}." if ruled_out else ""
    say(f"\nIn brackets: 95% intervals.{star}")
    if "score" in shown and any(each.matches < FEW_DEALS for each in balances):
        say(f"With fewer than {FEW_DEALS} matches, those of scores are rough.")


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


def _cells(
    figures: Mapping[str, Interval], even: Mapping[str, float], forms: Mapping[str, str], sign: str
) -> list[str]:
    if not figures:
        return ["–"] * len(forms)
    cells = []
    for name, form in forms.items():
        scale = 100 if name in _SHARES else 1
        value, low, high = (f"{part * scale:{sign}{form}}" for part in figures[name])
        clear = name in even and not figures[name].low <= even[name] <= figures[name].high
        cells.append(f"{'* ' * clear}{value} ({low} to {high})")
    return cells
