"""The options that a variant file declares, and the file as those options make it."""

import re
from collections.abc import Mapping
from typing import Any

from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.variant_file.compiler import KEYS
from referee.engine.games.chess.variant_file.document import overlay
from referee.engine.options import Option, option_text

CLOCKS = {"bullet": "120s+0s", "blitz": "300s+1s", "rapid": "600s+5s", "classical": "3600s+30s"}
_MOST_PLIES = 1_000_000
_HUGE = 10**60


def declared_options(root: YamlNode) -> list[Option]:
    clocks = ("none", *CLOCKS)
    presets = ", ".join(f"{name} {time}" for name, time in CLOCKS.items())
    for node in _built_in(root):
        if str(node.value).startswith("$"):
            raise node.error(f"give a plain value; this is the default of -o {node.key} already")
    clock, limit = _built_in(root)
    plies = limit.whole(1, _MOST_PLIES, 1000)
    options = [
        Option("clock", clock.word(clocks, "none"), f"A game clock: {presets}.", choices=clocks),
        Option("max-plies", plies, "The game is drawn after this many plies.", 1, _MOST_PLIES),
    ]
    for name, node in root.get("options").entries().items():
        if name in ("clock", "max-plies"):
            key = "clock" if name == "clock" else "draws.max-plies"
            raise node.error(f"every variant has this option; set its default with the key '{key}'")
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", name):
            raise node.error("an option's name is made of letters, digits and hyphens")
        options.append(_option(name, node))
    return options


def with_settings(root: YamlNode, settings: Mapping[str, Any]) -> YamlNode:
    """Lays the chosen `cases` over the file, and fills in each `$option`."""
    declared = root.get("options").entries()
    for name, node in declared.items():
        case = node.get("cases").get(option_text(settings[name]).lower())
        if case.entries():
            root = overlay(root, case)._replace(path=())

    def fill(node: YamlNode) -> YamlNode:
        if not (isinstance(node.value, str) and node.value.startswith("$")):
            return node
        name = node.value[1:].lower()
        if name not in declared:
            raise node.error(f"no option '{excerpt(name)}' is declared; {suggest(name, declared)}")
        return node._replace(value=settings[name])

    undeclared = root.value | {"options": root.get("options")._replace(value=None)}
    return root._replace(value=undeclared).map(fill)


def _option(name: str, node: YamlNode) -> Option:
    node.only("default", "help", "min", "max", "choices", "cases")
    low, high = (
        node.get(key).whole(-_HUGE, _HUGE) if node.get(key).given else None
        for key in ("min", "max")
    )
    choices = tuple(
        item.value if type(item.value) is int else item.text()
        for item in node.get("choices").items()
    )
    default = node.get("default")
    value = default.value if isinstance(default.value, int | None) else default.text()
    option = Option(name, value, node.get("help").text(""), low, high, choices)
    cases = node.get("cases").entries()
    checks = [(default, option_text(value))] if default.given else []
    for place, text in checks + [(case, key) for key, case in cases.items()]:
        with place.locating():
            option.parse(text)
    for case in cases.values():
        for fixed in (*map(case.only(*KEYS).get, ("options", "extends")), *_built_in(case)):
            if fixed.given:
                raise fixed.error("an option cannot change this key")
    return option


def _built_in(root: YamlNode) -> tuple[YamlNode, YamlNode]:
    """The defaults of the options that every variant has, which are read before the others."""
    return root.get("clock"), root.get("draws").get("max-plies")
