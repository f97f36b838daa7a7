"""Commands that describe games."""

from typing import Annotated

from typer import Argument

from referee.cli import flags
from referee.cli.output import print_json, print_table, say


def games(
    family: Annotated[
        str | None, Argument(metavar="[FAMILY]", help="Only this one, such as openspiel or chess.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """List the installed games and the built-in bots."""
    if family is None:
        _list_all(as_json)
    else:
        _list_family(family, as_json)


def _list_all(as_json: bool) -> None:
    from referee.engine.registry import list_games
    from referee.proxy.players.builtin import KINDS

    games = list_games()
    bots = {f"builtin:{kind}": summary for kind, summary in KINDS.items()}
    if as_json:
        print_json({"games": _listed(games), "bots": _listed(bots)})
    else:
        print_table(("Game", ""), games.items())
        print()
        print_table(("Bot", ""), bots.items())


def _list_family(family: str, as_json: bool) -> None:
    from referee.engine.registry import list_family

    games, refused = list_family(family)
    if as_json:
        reasons = [{"name": name, "reason": reason} for name, reason in refused.items()]
        print_json({"games": _listed(games), "refused": reasons})
        return
    print_table(("Game", ""), games.items())
    if refused:
        print()
        print_table(("Cannot be played", "Why"), refused.items())


def _listed(summaries: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "summary": summary} for name, summary in summaries.items()]


def rules(
    game: flags.GameName,
    option: flags.GameOptions = None,
    seed: flags.Seed = None,
    as_json: flags.Json = False,
) -> None:
    """List a game's rules and options, and print its rule file if it has one."""
    from referee.cli.match_flags import open_game
    from referee.engine.options import option_text
    from referee.proxy.protocol.dialects import dialect_for

    loaded = open_game(game, option).for_deal(seed or 0)
    rules, text = dialect_for(loaded).all_rules(), loaded.rule_text()
    if as_json:
        options = [
            {"name": each.name, "value": loaded.settings[each.name], "help": each.help}
            for each in loaded.options
        ]
        print_json({"game": loaded.name, "rules": rules, "options": options, "text": text})
        return
    lines = [f"{loaded.name}: {loaded.summary}", "", "A player fouls when it:"]
    lines += [f"  {rule.kind:<9} {rule.name:<22} {rule.summary}" for rule in rules]
    lines += ["", "Options (-o KEY=VALUE):"] if loaded.options else []
    for each in loaded.options:
        value = loaded.settings[each.name]
        setting = f"{each.name}={'' if value is None else option_text(value)}"
        lines.append(f"  {setting:<22} {each.help}")
    if text:  # With the rest as comments, the whole output is a rule file that loads.
        lines = [*(f"# {line}".rstrip() for line in lines), "", text.rstrip()]
    say("\n".join(lines))
