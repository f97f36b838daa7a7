"""UCI engines for tests: a scripted one, and the real ones if they are installed."""

import shlex

import pytest

from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder
from referee.proxy.intake.toolchains.executables import on_path
from referee.proxy.sandbox import choose_tier
from tests.support import ROOT

FOOLS_MATE = "f2f3 e7e5 g2g4 d8h4"


def scripted(words=FOOLS_MATE):
    return f"uci:python3 -S {shlex.quote(str(ROOT / 'tests' / 'bots' / 'uci_engine.py'))} {words}"


def installed(name):
    return pytest.mark.skipif(not on_path(name), reason=f"{name} is not installed")


def play(game, *specs, options=None, seed=1, **settings):
    """The log of a match in the best sandbox that works here."""
    builder = BotBuilder(tier := choose_tier("auto"))
    bots = [builder.prepare(spec, f"p{seat}") for seat, spec in enumerate(specs)]
    rules = find_game(game, options)
    return play_match(match_settings(rules, len(bots), sandbox=tier, **settings), bots, seed)


def heard(log, seat, start=""):
    """The commands that a scripted engine got."""
    return [line for line in log.stderr[seat].splitlines() if line.startswith(start)]


def fouls(log):
    return [player.foul and player.foul[:2] for player in log.result.players]
