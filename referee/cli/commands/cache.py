"""Shows and prunes the cache of submissions and builds."""

from typing import Annotated

import typer

from referee.cli import flags
from referee.cli.output import print_json, print_table, say
from referee.engine.files.errors import InputError

_USUAL_DAYS = 30


def cache(
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove damaged entries, and those long unused.")
    ] = False,
    days: Annotated[
        int | None,
        typer.Option(min=0, help=f"With --prune: how long ({_USUAL_DAYS} by default; 0 for all)."),
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Show or prune the cache of built bots."""
    from referee.engine.files.units import format_size
    from referee.proxy.intake import cache_upkeep
    from referee.proxy.intake.cache import cache_root

    if days is not None and not prune:
        raise InputError("--days says what --prune removes; give both")
    removed = cache_upkeep.prune(_USUAL_DAYS if days is None else days) if prune else []
    held = cache_upkeep.survey()
    if as_json:
        print_json({"folder": str(cache_root()), "kinds": held, "removed": removed})
        return
    if prune:
        count, size = sum(each.entries for each in removed), sum(each.bytes for each in removed)
        say(f"Removed {count} {'entry' if count == 1 else 'entries'}, {format_size(size)}.")
    say(f"The cache is {cache_root()}." + ("" if held else " It is empty."))
    if held:
        rows = ((*each[:3], format_size(each.bytes)) for each in held)
        print_table(["Kind", "Entries", "Damaged", "Size"], rows)
    if any(each.damaged for each in held):
        say("A damaged entry is made again when it is needed. `--prune` removes it now.")
