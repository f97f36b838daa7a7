"""Makes the zip: two scripts, Referee itself, the rubric, and the files that the rubric names."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from importlib.metadata import requires
from pathlib import Path
from typing import Any, NamedTuple

from referee.admin.grading.autograder.games import installed_copy, libraries_of
from referee.admin.grading.exports.feedback import zipped
from referee.admin.grading.rubric import Rubric, left_out
from referee.admin.grading.rubric_file import MatchesOptions
from referee.admin.grading.run import master_seed, seed_warning
from referee.admin.match.config import MatchOptions, read_game
from referee.engine.files.config_file import keyword
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import read_source
from referee.engine.files.yaml_file import load_yaml
from referee.engine.game import Game
from referee.engine.game_files import game_files, undeclared_files
from referee.engine.plugin.private import refuse_to_show
from referee.engine.registry import main_file
from referee.proxy import IMPORT_ROOT
from referee.proxy.intake.names import is_junk, split_name

PLAN = "autograder.json"
COURSE = "course"

# In a checkout all but the first are links, which a walk does not follow.
_PACKAGES = ("referee", "referee/admin", "referee/proxy", "referee/engine", "referee/test-cases")
_FOR_REFEREE = ("overlay", "references")  # Keys of the environment whose files no bot opens.
_SCRIPTS = ("setup.sh", "run_autograder")


class AutograderPlan(NamedTuple):
    """What the zip tells the copy of Referee in it. Paths are from the top of the zip."""

    rubric: str
    public: Sequence[str]  # The environment, which bots must be able to read.
    seed: int
    minutes: int


class _Needed(NamedTuple):
    path: Path
    public: bool = False
    content: bytes | None = None  # In place of what is on the disk.


def autograder_zip(rubric: Rubric, minutes: int, packages: Sequence[str]) -> bytes:
    for package in packages:
        if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]+", package):
            raise InputError(f"'{excerpt(package)}' is not the name of an Ubuntu package")
    own = _Needed(Path(os.path.abspath(rubric.course.path)))
    needed = [own, *_environment(rubric), *_named_by_checks(rubric)]
    refuse_to_show(each.path for each in needed if each.public)
    top = Path(os.path.commonpath([each.path.parent for each in needed]))

    def placed(path: Path) -> str:
        return f"{COURSE}/{path.relative_to(top).as_posix()}"

    files = {name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS}
    for each in sorted(needed, key=lambda each: each.content is not None):
        if each.content is None:
            files |= {placed(path): path.read_bytes() for path in _files_in(each.path)}
        else:
            files[placed(each.path)] = each.content
    public = [placed(each.path) for each in needed if each.public]
    plan = AutograderPlan(placed(own.path), public, master_seed(rubric, None), minutes)
    libraries = [line for line in requires("referee") or () if "extra ==" not in line]
    games = list({check.game.spec: check.game for check in rubric.checks}.values())
    libraries += dict.fromkeys(line for game in games for line in libraries_of(game).pinned)
    for game in games:
        files |= {f"lib/{name}": data for name, data in installed_copy(game).items()}
    files |= {
        PLAN: json.dumps(plan._asdict(), indent=1).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in libraries).encode(),
        "packages.txt": " ".join(packages).encode(),
    }
    installed = Path(IMPORT_ROOT)
    for package in _PACKAGES:
        for path in _files_in(installed / package):
            files[f"lib/{path.relative_to(installed).as_posix()}"] = path.read_bytes()
    return zipped(files)


def omissions(rubric: Rubric) -> Iterator[str]:
    """What the rubric asks for and the autograder will not do."""
    for check in rubric.file.checks:
        if why := left_out(check):
            yield f"'{check.name}' is left out, because {why}"
    if rubric.file.late or rubric.file.overrides:
        yield "the autograder applies neither 'late' nor 'overrides'; `referee grade` does"
    for name in {name: 0 for check in rubric.checks for name in libraries_of(check.game).unknown}:
        yield f"the game imports '{name}', which pip cannot fetch; put it beside the game's file"
    yield from seed_warning(rubric.file.seed)


def _named_by_checks(rubric: Rubric) -> Iterator[_Needed]:
    config = rubric.course.config
    yield from _game_files(rubric, rubric.file, read_game(config, rubric.file))
    if rubric.file.starter:
        yield _Needed(_relative(rubric, config.base, rubric.file.starter))
    for check in rubric.checks:
        options = check.options
        check.game.start(check.seats, 0)  # Shows the files that it reads and does not declare.
        yield from _game_files(rubric, options, check.game)
        texts = check.named_files()
        for spec in options.against if isinstance(options, MatchesOptions) else ():
            texts += _files_of_bot(rubric, spec)
        yield from (_Needed(_relative(rubric, config.base, text)) for text in texts)


def _game_files(rubric: Rubric, options: MatchOptions, game: Game) -> Iterator[_Needed]:
    """A rule file goes with whatever it includes written into it."""
    base, name = rubric.course.config.base, options.game or ""
    if game.spec.plugin:
        main = main_file(_relative(rubric, base, name))
        for file in (*game_files(game.spec), *undeclared_files(game.spec)):
            place = main if str(file.path) == game.spec.plugin else main.parent / file.name
            yield _Needed(place, content=file.path.read_bytes())
    if game.spec.rules:
        named = (str(v) for key, v in options.options.items() if keyword(key) == game.file_option)
        yield _Needed(
            _relative(rubric, base, next(named, name)), content=game.spec.rules.text.encode()
        )


def _files_of_bot(rubric: Rubric, spec: str) -> list[str]:
    base = rubric.course.config.base
    if not os.path.exists(base / spec):
        spec = split_name(spec)[1]
    if os.path.exists(base / os.path.expanduser(spec)):
        return [spec]
    program, *words = shlex.split(spec.removeprefix("uci:"))
    named = words if os.path.isabs(program) else [program, *words]
    return [word for word in named if os.path.exists(base / word)]


def _environment(rubric: Rubric) -> Iterator[_Needed]:
    base = rubric.course.config.base
    given: Any = rubric.file.environment
    if isinstance(given, str):
        path = _relative(rubric, base, given)
        yield _Needed(path)
        base, given = path.parent, load_yaml(read_source(path)).data
        given = next((v for k, v in (given or {}).items() if keyword(k) == "environment"), given)
    for key, value in (given or {}).items():
        if keyword(key) in ("requirements", "jars", "folders", *_FOR_REFEREE) and value:
            for text in value if isinstance(value, list) else [value]:
                path = _relative(rubric, base, str(text).removesuffix("*.jar"))
                yield _Needed(path, public=keyword(key) not in _FOR_REFEREE)


def _relative(rubric: Rubric, base: Path, text: str) -> Path:
    if os.path.isabs(text) or text.startswith("~"):
        message = f"'{excerpt(text)}' will not exist on Gradescope; write it relative to this file"
        raise InputError(message, str(rubric.course.path))
    return Path(os.path.abspath(base / text.replace("\\", "/")))


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for parent, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not is_junk(name))
        found = (Path(parent, name) for name in sorted(names) if not is_junk(name))
        yield from filter(Path.is_file, found)
