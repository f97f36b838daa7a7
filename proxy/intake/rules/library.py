"""The copy of `referee` that bots import."""

import compileall
import shutil
from collections.abc import Iterator
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from referee.proxy import IMPORT_ROOT
from referee.proxy.intake.cache import key_of
from referee.proxy.intake.rules.entries import shown_entry

_PACKAGE = Path(IMPORT_ROOT, "referee")
_PARTS = (
    *("__init__.py", "engine", "proxy/__init__.py", "proxy/procfs.py", "proxy/clock"),
    *("proxy/lookahead", "proxy/protocol", "proxy/players/__init__.py", "proxy/players/function"),
    "proxy/players/rules_program.py",
)
_UNUSED = ("engine/triggers/",)
_GAMES = "engine/games/"
# Without these a seat could not read its cards or list its moves.
_NOT_RULES = (
    f"{_GAMES}__init__.py",
    *(
        f"{_GAMES}squadron/{name}.py"
        for name in ("__init__", "cards", "knowledge", "moves", "plays", "seat_state")
    ),
)
_USES_YAML = "engine/files/yaml_file.py"
_API = '''"""A bot cannot start matches of its own."""


def play_match(*arguments, **named):
    raise RuntimeError("inside a bot, referee has only the rules; see referee.load_game")


read_matches = read_standings = run_contest = play_match
'''


def bots_library(with_games: bool) -> Path:
    """A folder for `sys.path`."""

    def make(folder: Path) -> None:
        for name, source in _sources(with_games).items():
            _copy(source, folder / "referee" / name)
        (folder / "referee/api.py").write_text(_API)
        # Under a name of its own, since the course or the student may have another `yaml`.
        reader = folder / "referee" / _USES_YAML
        text = reader.read_text(encoding="utf-8")
        reader.write_text(text.replace("import yaml\n", "import referee._yaml as yaml\n"), "utf-8")
        compileall.compile_dir(folder, quiet=2)  # A bot cannot write there.

    return shown_entry("library", _key(with_games), make).folder


@cache
def _key(with_games: bool) -> str:
    found = ((name, path.stat()) for name, path in _sources(with_games).items())
    return key_of(_PACKAGE, _API, [(name, s.st_size, s.st_mtime_ns) for name, s in found])


def _sources(with_games: bool) -> dict[str, Path]:
    import yaml

    ours = {path.relative_to(_PACKAGE).as_posix(): path for path in _our_files()}
    left_out = _UNUSED if with_games else (*_UNUSED, _GAMES)
    kept = {n: path for n, path in ours.items() if n in _NOT_RULES or not n.startswith(left_out)}
    in_python = (path for path in Path(yaml.__file__).parent.glob("*.py") if path.stem != "cyaml")
    return dict(sorted((kept | {f"_yaml/{path.name}": path for path in in_python}).items()))


def _our_files() -> Iterator[Path]:
    for part in _PARTS:
        found = (_PACKAGE / part, *(_PACKAGE / part).rglob("*"))
        yield from (path for path in found if path.suffix in (".py", ".yml"))


def _copy(source: Path, target: Path) -> None:
    """With its time, by which a compiled copy is still known to be fresh."""
    pairs = [(source, target)]
    if (compiled := Path(cache_from_source(str(source)))).is_file():
        pairs.append((compiled, Path(cache_from_source(str(target)))))
    for old, new in pairs:
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(old, new)
        new.chmod(0o644)  # The original may be read-only.
