"""Reads and checks a whole rule file, whichever of its rules will be on."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import DEFAULT_LIMIT, Source, read_shipped
from referee.engine.files.yaml_file import load_yaml
from referee.engine.files.yaml_node import YamlNode, root_node
from referee.engine.games.hexwar.grid import ATTACK_PHASE, PHASE_NAMES
from referee.engine.games.hexwar.pieces import EMPTY, MAX_HIT_POINTS, Contents, PieceType
from referee.engine.games.hexwar.rule_file.formats import Format, Formats, read_format, read_formats
from referee.engine.games.hexwar.rule_file.names import read_directions, read_symbols
from referee.engine.games.hexwar.rule_file.repair import Slip, repair, unseen_cause
from referee.engine.games.hexwar.rule_file.rule_codes import rule_name, rule_of
from referee.engine.games.hexwar.rule_file.vectors import Vector, parse_vector

VERSION = "1"
MAX_VECTORS = 100

_REQUIRED = ("Directions", "Symbols", "Pieces")
_SECTIONS = (*_REQUIRED, "Default Formats", "rule-descriptions", "using-rules", "version")


class Action(NamedTuple):
    """One item of a piece's `M:` or `A:` list."""

    phase: int  # The first phase that allows it.
    vector: Vector
    format: Format | None


class Rulebook(NamedTuple):
    source: Source
    contents: Contents
    actions: Mapping[str, Sequence[Action]]  # By letter: `M:` before `A:`, then in file order.
    formats: Formats
    rules: Mapping[str, str]  # The description of each optional rule.
    sets: Mapping[str, Sequence[str]]
    warnings: Sequence[str]


@cache
def built_in_rulebook() -> Rulebook:
    path = Path(__file__).parents[1] / "hexwar.yml"
    source = Source(path.name, read_shipped(path).text)
    root = root_node(load_yaml(source, verbatim=True, shipped=True))
    return _RulebookReader(source, root, []).rulebook()


@lru_cache(maxsize=8)
def read_rulebook(source: Source) -> Rulebook:
    if len(source.text) > DEFAULT_LIMIT:
        raise source.error(f"the file is larger than the limit of {DEFAULT_LIMIT // 1024} KiB")
    text, slips = repair(source.text)
    try:
        root = root_node(load_yaml(Source(source.name, text), verbatim=True))
        return _RulebookReader(source, root, slips).rulebook()
    except InputError as error:
        hint = unseen_cause(source.text, error.line) if error.line else ""
        raise source.error(error.message + hint, error.line) from None


class _RulebookReader:
    def __init__(self, source: Source, root: YamlNode, slips: list[Slip]) -> None:
        self._source, self._root, self._slips = source, root, slips
        if not root.only(*_SECTIONS).given:
            raise source.error("the file is empty; `referee rules hexwar` prints one to start from")
        if root.get("version").text(VERSION) != VERSION:
            message = f"this release reads rule files of version {VERSION} only"
            raise source.error(message, root.get("version").line)
        for name in _REQUIRED:
            if name not in root.mapping():
                raise source.error(f"the section '{name}' is missing")
        self._directions = read_directions(root.get("Directions"))
        self._symbols = read_symbols(root.get("Symbols"))
        self._kinds = {key: PieceType(key, name) for key, name in self._symbols.names.items()}
        self._actions: dict[str, Sequence[Action]] = dict.fromkeys(self._kinds, ())
        self._rules = {name: node.parsed(str) for name, node in self._named("rule-descriptions")}

    def rulebook(self) -> Rulebook:
        formats = read_formats(self._root.get("Default Formats"), self._symbols)
        for piece in self._root.get("Pieces").mapping().values():
            self._read_piece(piece)
        sets = {
            name: [item.parsed(self._known_rule) for item in node.items()]
            for name, node in self._named("using-rules")
        }
        slips = sorted(dict.fromkeys(self._slips), key=lambda slip: slip.line)
        warnings = [f"{self._source.name}:{line}: warning: {text}" for line, text in slips]
        contents = Contents(self._kinds)
        return Rulebook(self._source, contents, self._actions, formats, self._rules, sets, warnings)

    def _named(self, section: str) -> Iterator[tuple[str, YamlNode]]:
        """The entries of a section whose keys name rules, or sets of them."""
        for name, node in self._root.get(section).mapping().items():
            with node.locating():
                rule_name(name)
            yield name, node

    def _known_rule(self, word: str) -> str:
        if rule_of(word) not in self._rules:
            hint = suggest(rule_of(word), self._rules)
            raise InputError(f"unknown rule '{excerpt(word)}'; {hint}")
        return word

    def _read_piece(self, piece: YamlNode) -> None:
        name = " ".join(piece.key.split())
        named = {k: word for k, word in self._symbols.names.items() if k != EMPTY}
        if name not in named.values():
            raise piece.error(
                f"the piece '{excerpt(name)}' has no letter under Symbols; "
                f"give it one, or {suggest(name, named.values())}"
            )
        table = piece.only(*PHASE_NAMES, "H", "D").mapping()
        hit_points = table["H"].parsed(_hit_points) if "H" in table else 1
        becomes = table["D"].parsed(self._symbols.letter) if "D" in table else EMPTY
        actions = [
            action
            for phase in table
            if phase in PHASE_NAMES
            for action in self._read_list(table[phase], PHASE_NAMES.index(phase))
        ]
        for letter in named:
            if named[letter] == name:
                self._kinds[letter] = PieceType(letter, name, hit_points, becomes)
                self._actions[letter] = sorted(actions, key=lambda action: action.phase)

    def _read_list(self, node: YamlNode, phase: int) -> list[Action]:
        items = node.items()
        if len(items) > MAX_VECTORS:
            message = f"this list has {len(items)} vectors, over the limit of {MAX_VECTORS}"
            raise items[MAX_VECTORS].error(message)
        return [self._read_action(item, phase) for item in items]

    def _read_action(self, item: YamlNode, phase: int) -> Action:
        table = item.only("v", "f").mapping()
        if "v" not in table:
            raise item.error("this item has no 'v:' (its vector)")
        attacks = phase == ATTACK_PHASE
        vector, slips = table["v"].parsed(
            lambda text: parse_vector(text, self._directions, self._symbols, attacks)
        )
        for rule in vector.code.rules():
            if rule not in self._rules:
                self._rules[rule] = ""
                slips.append(
                    f"rule-descriptions lacks '{excerpt(rule)}'; it was read as a new rule"
                )
        self._slips += [Slip(table["v"].line or 1, slip) for slip in slips]
        own_format = read_format(table["f"], self._symbols) if "f" in table else None
        return Action(phase, vector, own_format)


def _hit_points(text: str) -> int:
    if not re.fullmatch("[1-9]", text):
        raise InputError(f"hit points are from 1 to {MAX_HIT_POINTS}, not '{excerpt(text)}'")
    return int(text)
