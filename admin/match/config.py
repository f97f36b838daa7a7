"""The keys with which a contest file or a rubric sets up its matches."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field

from referee.admin.match.settings import Default, MatchSettings, check_position, match_settings
from referee.engine.files import config_file
from referee.engine.files.config_file import Config, Count, Model, Text, Whole, Word, checked_by
from referee.engine.files.errors import InputError
from referee.engine.files.text import read_source
from referee.engine.files.units import TimeControl, parse_duration, parse_size
from referee.engine.files.yaml_file import KeyPath
from referee.engine.game import Game
from referee.engine.registry import find_game
from referee.proxy.bot import Tier
from referee.proxy.intake import BotBuilder, load_environment, read_environment
from referee.proxy.sandbox import choose_tier


class MatchOptions(Model):
    """How a match is played."""

    game: Text | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    time: Annotated[str, checked_by(TimeControl.parse)] | None = None
    startup: Annotated[str, checked_by(parse_duration)] = Default.startup
    memory: Annotated[str, checked_by(parse_size)] = Default.memory
    scratch: Annotated[str, checked_by(parse_size)] = Default.scratch
    position: Text | None = None
    triggers: Text | None = None

    def over(self, outer: "MatchOptions") -> Self:
        """These options, with those of `outer` wherever none was given here."""
        unset = MatchOptions.model_fields.keys() - self.model_fields_set
        inherited = {name: getattr(outer, name) for name in unset}
        if self.game in (None, outer.game):
            inherited["options"] = config_file.merged(outer.options, self.options)
        else:  # These belong to the other game.
            inherited = {name: inherited[name] for name in unset - {"options", "position"}}
        return self.model_copy(update=inherited)


class FileOptions(MatchOptions):
    """The top of a contest or rubric file."""

    game: Text
    version: Count = config_file.VERSION
    sandbox: Annotated[Literal["auto", "bwrap", "landlock", "none"], Word] = "auto"
    environment: Any = None  # A mapping, or the name of a file that holds one.
    seed: Whole | None = None
    reuse: bool | None = None


def read_game(config: Config[Any], options: MatchOptions, at: KeyPath = ()) -> Game:
    """`at` is where `options` stands in the file."""
    try:
        return find_game(options.game or "", options.options, config.base)
    except InputError as error:
        given = options.options
        named = [k for k in given if f"option '{config_file.keyword(k)}'" in error.message]
        named += [k for k, v in given.items() if str(v) in (error.file or "")]
        with config.at(*_holder(config, at, ("options", named[0]) if named else ("game",))):
            raise


def read_settings(
    config: Config[Any], options: MatchOptions, seats: int, tier: Tier, at: KeyPath = ()
) -> MatchSettings:
    """The match that `options` describe, checked in full."""
    game = read_game(config, options, at)
    with config.at(*_holder(config, at, ("seats",))):
        game.check_seats(seats)
    with config.at(*_holder(config, at, ("position",))):
        check_position(game, seats, options.position or None)
    with config.at(*_holder(config, at, ("triggers",))):
        return match_settings(
            game,
            seats,
            time=options.time,
            startup=options.startup,
            memory=options.memory,
            scratch=options.scratch,
            position=options.position,
            triggers=read_source(config.path(options.triggers)) if options.triggers else None,
            sandbox=tier,
        )._replace(reuse=config.value.reuse)


def read_tier(config: Config[Any]) -> Tier:
    with config.at("sandbox"):
        return choose_tier(config.value.sandbox)


def read_builder(config: Config[Any]) -> BotBuilder:
    """With the sandbox and the environment that the file names."""
    tier = read_tier(config)
    given, environment = config.value.environment, None
    with config.at("environment"):
        if isinstance(given, str):
            environment = load_environment(config.path(given))
        elif given is not None:
            at = config.as_typed(("environment",))
            environment = read_environment(config.file, at, config.base)
    return BotBuilder(tier, environment, config.base)


def _holder(config: Config[Any], at: KeyPath, key: KeyPath) -> KeyPath:
    """`key` where it was written: within `at`, or else at the top of the file."""
    for path in ((*at, *key), key):
        if len(config.as_typed(path)) == len(path):
            return path
    return at
