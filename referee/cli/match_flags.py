"""From the flags of a command to a game, its settings and its bots."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from referee.admin.match.settings import Default, MatchSettings, match_settings
from referee.cli import flags
from referee.cli.output import warn
from referee.engine.files.text import read_source
from referee.engine.files.writing import unused_name
from referee.engine.game import Game
from referee.engine.registry import find_game
from referee.proxy.bot import Bot
from referee.proxy.sandbox import choose_tier

if TYPE_CHECKING:
    from referee.admin.series.pools.pool import Pool
    from referee.admin.series.workers import Workers
    from referee.proxy.intake import BotBuilder

_NO_SANDBOX = "warning: no sandbox works here, so bots run with your rights; see `referee doctor`"


def open_game(name: str, options: list[str] | None) -> Game:
    game = find_game(name, flags.parse_options(options))
    for warning in game.warnings:
        warn(warning)
    return game


class MatchFlags(NamedTuple):
    """The settings of a match as a command, or `referee.play_match`, was given them."""

    time: flags.Time = None
    startup: Annotated[str, Option(help="Time allowed for a bot to register.")] = Default.startup
    memory: Annotated[str, Option(help="Memory allowed to each bot.")] = Default.memory
    position: flags.Position = None
    triggers: flags.Triggers = None
    sandbox: Annotated[str, Option(help="auto, bwrap, landlock or none.")] = Default.sandbox
    environment: flags.Environment = None
    scratch: Annotated[str, Option(help="Scratch space allowed to each bot.")] = Default.scratch

    def settings(self, game: Game, seats: int) -> MatchSettings:
        return match_settings(
            game,
            seats,
            time=self.time,
            startup=self.startup,
            memory=self.memory,
            scratch=self.scratch,
            position=self.position,
            triggers=read_source(self.triggers) if self.triggers else None,
        )._replace(sandbox=choose_tier(self.sandbox))

    def builder(self) -> "BotBuilder":
        from referee.proxy.intake import BotBuilder, load_environment

        environment = load_environment(self.environment) if self.environment else None
        return BotBuilder(choose_tier(self.sandbox), environment)

    def bots(self, specs: Sequence[str]) -> list[Bot]:
        """Built, and with distinct names."""
        from referee.admin.series.bots import BotSource, prepare_bots
        from referee.admin.series.pools.local import local_pool

        builder, bots = self.builder(), list[Bot]()
        for bot in prepare_bots(builder, [BotSource(spec) for spec in specs], local_pool(1)):
            if not isinstance(bot, Bot):
                raise bot
            bots.append(bot._replace(name=unused_name(bot.name, {other.name for other in bots})))
            for note in bot.notes:
                warn(f"{bot.name}: {note}")
            if bot.failure:
                warn(f"{bot.name} cannot run: {bot.failure}\n{bot.build_output}".rstrip())
        if self.sandbox == "auto" and not all(bot.trusted for bot in bots):
            warn(_NO_SANDBOX if builder.tier == "none" else f"Sandbox: {builder.tier}")
        return bots

    def pool(
        self, workers: "Workers", bots: Sequence[Bot], settings: MatchSettings, seats: int
    ) -> "Pool":
        """For a series between these bots."""
        from referee.admin.match.reuse import reuse_warnings
        from referee.admin.series.bots import check_engine

        for warning in reuse_warnings(settings, seats):
            warn(warning)
        for bot in bots:
            check_engine(bot, settings, workers.local)
        return workers.pool_for(bots, self.builder(), self.sandbox)


def with_match_flags(*but: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Shows Typer a command's parameter `given` as one flag for each field of `MatchFlags`."""
    fields = {name: p for name, p in signature(MatchFlags).parameters.items() if name not in but}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def spread(**values: Any) -> None:
            command(given=MatchFlags(**{name: values.pop(name) for name in fields}), **values)

        own = [p for name, p in signature(command).parameters.items() if name != "given"]
        shown = [p.replace(kind=Parameter.KEYWORD_ONLY) for p in (*own, *fields.values())]
        vars(spread)["__signature__"] = Signature(shown)
        spread.__annotations__ = {p.name: p.annotation for p in shown}
        return spread

    return decorate
