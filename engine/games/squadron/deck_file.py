"""Reads a deck: YAML, or the 2007 course's XML."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.text import Source, read_shipped
from referee.engine.files.yaml_file import dump_yaml, load_yaml
from referee.engine.files.yaml_node import YamlNode, root_node
from referee.engine.games.squadron.cards import BOMBER, FIGHTER, Aircraft, Deck

VERSION = 1
MIN_TYPES, MAX_TYPES = 3, 200
MAX_NAME = 60
_DEFAULT_AXIS = ("Germany", "Italy", "Japan")
_FIELDS = ("name", "category", "nation")


@cache
def default_source() -> Source:
    return read_shipped(Path(__file__).with_name("deck.yml"))


@cache
def read_deck(source: Source) -> Deck:
    rows, axis = _xml_rows(source) if source.text.lstrip()[:1] == "<" else _yaml_rows(source)
    found: dict[str, Aircraft] = {}
    for row in rows:
        aircraft = _aircraft(row, {nation.lower() for nation in axis})
        if aircraft.name in found:
            raise row.error(f"the aircraft '{aircraft.name}' is listed twice")
        found[aircraft.name] = aircraft
    if not MIN_TYPES <= len(found) <= MAX_TYPES:
        raise source.error(f"a deck has {MIN_TYPES} to {MAX_TYPES} aircraft, not {len(found)}")
    return Deck(found.values())


def deck_source(aircraft: Sequence[Aircraft]) -> Source:
    """A YAML file that gives this deck."""
    rows = [dict(zip(_FIELDS, each[:3], strict=True)) for each in aircraft]
    axis = sorted({each.nation for each in aircraft if each.axis})
    return Source("deck.yml", dump_yaml({"axis": axis, "aircraft": rows}))


def _xml_rows(source: Source) -> tuple[Sequence[YamlNode], Collection[str]]:
    from referee.engine.files.xml_file import load_xml  # Bots read decks too, and have no lxml.

    root = load_xml(source)
    for node, tag in [(root, "DECK"), *((child, "AIRCRAFT") for child in root.children)]:
        if node.tag != tag:
            raise source.error(f"expected <{tag.lower()}>, not <{excerpt(node.tag)}>", node.line)
    rows = []
    for child in root.children:
        row = YamlNode(None, (), source.name, child.line)
        fields = {key: row._replace(value=text) for key, text in child.attributes.items()}
        rows.append(row._replace(value=fields))
    return rows, _DEFAULT_AXIS


def _yaml_rows(source: Source) -> tuple[Sequence[YamlNode], Collection[str]]:
    root = root_node(load_yaml(source, shipped=source is default_source()))
    if not isinstance(root.value, dict):
        raise root.error("a deck needs an 'aircraft:' list")
    root = _lower_keys(root).only("version", "axis", "aircraft")
    if root.get("version").text(str(VERSION)) != str(VERSION):
        raise root.get("version").error(f"this release reads decks of version {VERSION} only")
    rows, axis = list(map(_lower_keys, root.get("aircraft").items())), root.get("axis")
    nations = [row.get("nation").text("") for row in rows]
    named = [str(item.value).strip() for item in axis.items()]
    for nation in named:
        if nation.lower() not in map(str.lower, nations):
            raise axis.error(f"no aircraft is from '{excerpt(nation)}'; {suggest(nation, nations)}")
    return rows, named if axis.given else _DEFAULT_AXIS


def _lower_keys(node: YamlNode) -> YamlNode:
    return node._replace(value={key.lower(): item for key, item in node.mapping().items()})


def _aircraft(row: YamlNode, axis: Collection[str]) -> Aircraft:
    name, category, nation = values = [row.get(key).text("") for key in _FIELDS]
    for key, value in zip(_FIELDS, values, strict=True):
        if not value or len(value) > MAX_NAME or not value.isprintable():
            raise row.error(f"an aircraft needs a '{key}' of 1 to {MAX_NAME} characters")
    if category.lower() not in (FIGHTER, BOMBER):
        raise row.error(f"the category must be fighter or bomber, not '{category}'")
    if name in ("KEEPEM", "VICTORY"):
        raise row.error(f"'{name}' is a wild card, which every deck has; leave it out")
    return Aircraft(name, category.lower(), nation, nation.lower() in axis)
