"""Reads a test case. A mistake in its skeleton or set-up is an `InputError` with its line."""

import base64
import os
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from referee.admin.match.foul_case import DEFAULT_GAME
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import Source, read_source
from referee.engine.files.units import parse_duration
from referee.engine.files.xml_file import Node, load_xml
from referee.engine.foul import Foul, Kind
from referee.engine.game import Game, GameSpec
from referee.engine.options import option_key
from referee.engine.registry import UnknownGame, game_key, make_game, plugin_for
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.dialects.base import Dialect, ResultField, Setup
from referee.proxy.protocol.exchange import REGISTER, TURN
from referee.proxy.protocol.message import Misfit, attribute, children, leaf
from referee.proxy.protocol.rules import ENDINGS, TIMEOUT

ESAC, CASE = "ESAC", "CASE"
MAX_BYTES = 1024 * 1024

_ROOTS = (ESAC, *Kind, CASE)
_MAX_DEPTH = 256  # All that the parser reads: a message that is too deep is a foul.


class Case(NamedTuple):
    file: str
    root: str  # ESAC, CHEATING, CONTRACT, TIMING or CASE.
    rule: str | None
    moment: str
    dialect: Dialect
    setup: Setup
    script: Sequence[bytes | Foul]  # What the scripted player sends, or what befalls it.
    expected: Sequence[ResultField]
    line: int | None  # Of the last thing in the script.
    seconds: float | None = None  # The case's own limit for the answer that it tests.

    @property
    def game(self) -> Game:
        return self.dialect.game


def find_cases(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the `*.xml` under the folders named."""
    found = []
    for path in paths:
        if not path.exists():
            raise InputError("no such file or folder", str(path))
        found += xml_files(path) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def xml_files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        wanted = (name for name in files if name.lower().endswith(".xml") and name[0] != ".")
        found += [Path(parent, name) for name in wanted]
    return sorted(filter(os.path.isfile, found))  # Reading a pipe would never end.


def load_case(path: Path, plugin: str | None = None) -> Case:
    return read_case(read_source(path, MAX_BYTES), plugin)


def read_case(source: Source, plugin: str | None = None) -> Case:
    """`plugin` is the game that the operator has named, as `named_game` gives it."""
    root = load_xml(source, _MAX_DEPTH)
    try:
        parts = children(root, *_ROOTS)
        settings = list(takewhile(lambda node: node.tag in ("OPTION", "RULES"), parts))
        dialect = dialect_for(_game(root, settings, plugin))
        moment = _choice(root, "at", (TURN, REGISTER, *dialect.moments)) or TURN
        if moment != TURN and root.tag in (ESAC, CASE):
            raise Misfit(root, f"'at' belongs on a foul case, not on <{root.tag}>")
        rules = [rule.name for rule in dialect.all_rules()]
        rule = _choice(root, "rule", rules) if root.tag in Kind.__members__ else None
        setup, script, expected = dialect.read_case(root, parts[len(settings) :], moment)
        if not script and root.tag != CASE:
            raise Misfit(root, "the case has no message for the player to send")
        steps = [_step(node) for node in script]
        seconds = _limit(root, "startup" if moment == REGISTER else "time")
    except Misfit as misfit:
        raise source.error(misfit.problem, misfit.node.line) from None
    line = script[-1].line if script else root.line
    return Case(source.name, root.tag, rule, moment, dialect, setup, steps, expected, line, seconds)


def _limit(root: Node, name: str) -> float | None:
    try:
        return parse_duration(root.attributes[name]) if name in root.attributes else None
    except InputError as error:
        raise Misfit(root, f"in {name}: {error.message}") from None


def _choice(node: Node, name: str, known: Sequence[str]) -> str | None:
    value = node.attributes.get(name, "").strip().lower()
    if value and value not in known:
        raise Misfit(node, f'unknown {name}="{excerpt(value)}"; {suggest(value, known)}')
    return value or None


def _game(root: Node, settings: Sequence[Node], plugin: str | None) -> Game:
    options, rules = {}, None
    for node in settings:
        if node.tag == "RULES":
            rules = Source("RULES", node.text)
        else:
            options[option_key(attribute(leaf(node), "name"))] = attribute(node, "value")
    name = game_key(root.attributes.get("game", DEFAULT_GAME), plugin)
    try:
        spec = GameSpec(name, tuple(sorted(options.items())), rules, plugin_for(name, plugin))
        return make_game(spec).for_deal(0)
    except UnknownGame as error:
        raise Misfit(root, error.in_a_file()) from None
    except InputError as error:
        place = f"in <RULES>, line {error.line}: " if error.line else ""
        raise Misfit(settings[0] if settings else root, place + error.message) from None


def _step(node: Node) -> bytes | Foul:
    if node.tag == "SILENCE":
        return TIMEOUT.broken("The time ran out.")
    if node.tag == "HANGUP":
        endings = {rule.name: rule for rule in ENDINGS}
        rule = endings[_choice(node, "cause", list(endings)) or ENDINGS[0].name]
        return rule.broken(f"The player {rule.summary}.")
    if node.tag != "RAW":
        return f"{node.as_written()}\n".encode()
    if node.children:
        raise Misfit(node, "<RAW> holds text: write < as &lt;, or use <![CDATA[…]]>")
    if not _choice(node, "encoding", ["base64"]):
        return node.text.encode()
    try:
        return base64.b64decode("".join(node.text.split()), validate=True)
    except ValueError:
        raise Misfit(node, "the text of this <RAW> is not base64") from None
