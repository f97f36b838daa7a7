"""Reads a deck: YAML, or the 2007 course's XML."""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.text import Source, read_source
from referee.engine.files.xml_file import load_xml
from referee.engine.files.yaml_file import load_yaml
from referee.engine.games.squadron.cards import BOMBER, FIGHTER, Aircraft, Deck

VERSION = 1
MIN_TYPES, MAX_TYPES = 3, 200
MAX_NAME = 60
_DEFAULT_AXIS = ("Germany", "Italy", "Japan")
_FIELDS = ("name", "category", "nation")
_TOP_KEYS = ("version", "axis", "aircraft")

_Row = tuple[int | None, Mapping[str, object]]


@cache
def default_source() -> Source:
    return read_source(Path(__file__).with_name("deck.yml"))


@cache
def read_deck(source: Source) -> Deck:
    rows, axis = _xml_rows(source) if source.text.lstrip()[:1] == "<" else _yaml_rows(source)
    found: dict[str, Aircraft] = {}
    for line, row in rows:
        aircraft = _aircraft(source, line, row, {nation.lower() for nation in axis})
        if aircraft.name in found:
            raise source.error(f"the aircraft '{aircraft.name}' is listed twice", line)
        found[aircraft.name] = aircraft
    if not MIN_TYPES <= len(found) <= MAX_TYPES:
        raise source.error(f"a deck has {MIN_TYPES} to {MAX_TYPES} aircraft, not {len(found)}")
    return Deck(found.values())


def _xml_rows(source: Source) -> tuple[list[_Row], Collection[str]]:
    root = load_xml(source)
    for node, tag in [(root, "DECK"), *((child, "AIRCRAFT") for child in root.children)]:
        if node.tag != tag:
            raise source.error(f"expected <{tag.lower()}>, not <{excerpt(node.tag)}>", node.line)
    return [(child.line, child.attributes) for child in root.children], _DEFAULT_AXIS


def _yaml_rows(source: Source) -> tuple[list[_Row], Collection[str]]:
    file = load_yaml(source)
    if not isinstance(file.data, dict):
        raise file.error((), "a deck needs an 'aircraft:' list")
    keys = {key.lower(): key for key in file.data}
    for word, key in keys.items():
        if word not in _TOP_KEYS:
            raise file.error((key,), f"unknown key '{excerpt(key)}'; {suggest(key, _TOP_KEYS)}")
    top = {word: file.data[key] for word, key in keys.items()}
    if str(top.get("version", VERSION)) != str(VERSION):
        raise file.error((keys["version"],), f"this release reads decks of version {VERSION} only")
    for word in ("axis", "aircraft"):
        if not isinstance(top.get(word, []), list):
            raise file.error((keys[word],), f"'{word}' must be a list")
    rows: list[_Row] = []
    for index, item in enumerate(top.get("aircraft", ())):
        line = file.line((keys["aircraft"], index))
        if not isinstance(item, dict):
            raise source.error("an aircraft is {name: …, category: …, nation: …}", line)
        rows.append((line, {key.lower(): value for key, value in item.items()}))
    nations = {str(row.get("nation")).strip().lower(): str(row.get("nation")) for _, row in rows}
    for nation in map(str, top.get("axis", ())):
        if nation.strip().lower() not in nations:
            hint = suggest(nation, nations.values())
            raise file.error((keys["axis"],), f"no aircraft is from '{excerpt(nation)}'; {hint}")
    return rows, [str(nation).strip() for nation in top.get("axis", _DEFAULT_AXIS)]


def _aircraft(
    source: Source, line: int | None, row: Mapping[str, object], axis: Collection[str]
) -> Aircraft:
    for key in _FIELDS:
        if isinstance(row.get(key), bool | float | list | dict):  # Such as NO, for Norway.
            raise source.error(f"the '{key}' must be text; put quotes round it", line)
    name, category, nation = values = [str(row.get(key) or "").strip() for key in _FIELDS]
    for key, value in zip(_FIELDS, values, strict=True):
        if not value or len(value) > MAX_NAME or not value.isprintable():
            raise source.error(f"an aircraft needs a '{key}' of 1 to {MAX_NAME} characters", line)
    if category.lower() not in (FIGHTER, BOMBER):
        raise source.error(f"the category must be fighter or bomber, not '{category}'", line)
    if name in ("KEEPEM", "VICTORY"):
        raise source.error(f"'{name}' is a wild card, which every deck has; leave it out", line)
    return Aircraft(name, category.lower(), nation, nation.lower() in axis)
