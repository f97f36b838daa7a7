"""Finds and opens a variant file, and lays it over the files that it extends."""

from functools import cache
from pathlib import Path
from typing import Any

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import DEFAULT_LIMIT, Source, read_shipped, read_source
from referee.engine.files.yaml_file import dump_yaml, load_yaml
from referee.engine.files.yaml_node import YamlNode, root_node

VERSION = 1
MAX_ANCESTORS = 16
_SHIPPED = Path(__file__).parents[1] / "variants"
# What is true of one variant only, and so is not handed down by `extends`.
_OWN = ("summary", "uci-variant", "pgn-variant", "dead-material")
MOVEMENT = ("betza", "parlett", "moves")


@cache
def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.yml"))


def shipped(name: str) -> Source:
    return Source(f"chess/{name}", read_shipped(_SHIPPED / f"{name}.yml").text)


def read_document(
    source: Source, open_files: bool = False, seen: tuple[Path, ...] = ()
) -> YamlNode:
    """The file laid over those it extends. A user's file is opened only with `open_files`."""
    root = parse(source)
    version = root.get("version")
    if version.whole(1, 10**9, VERSION) > VERSION:
        raise version.error(f"this file needs a newer Referee; this one reads version {VERSION}")
    extends = root.get("extends")
    if not extends.given:
        return root
    name = extends.text()
    if not names_file(root):
        parent = _shipped_parent(extends)
    elif not open_files:
        raise extends.error("rules given as text can extend a built-in variant, but not a file")
    else:
        path, seen = Path(source.name).parent / name, (*seen, Path(source.name).resolve())
        try:
            inherited = read_source(path)
        except InputError as error:
            raise extends.error(f"'{excerpt(name)}': {error.message}") from None
        if path.resolve() in seen:
            raise extends.error(f"'{excerpt(name)}' leads back to this file in a circle")
        if len(seen) > MAX_ANCESTORS:
            raise extends.error(f"more than {MAX_ANCESTORS} files extend one another")
        parent = read_document(inherited, True, seen)
    merged = overlay(without(parent, *_OWN), root)
    return without(merged, "extends")


def names_file(root: YamlNode) -> bool:
    return root.get("extends").text("").lower().endswith((".yml", ".yaml"))


def overlay(base: YamlNode, over: YamlNode) -> YamlNode:
    """Mappings merge key by key. Anything else is replaced."""
    if not (isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    if any(key in over.value for key in MOVEMENT) and base.path[:1] != ("turn",):
        base = without(base, *MOVEMENT)  # New moves replace the old, whatever their notation.
    if "shape" in over.value:
        base = without(base, "files", "ranks", "size")
    merged = dict(base.value)
    for key, node in over.value.items():
        merged[key] = overlay(merged[key], node) if key in merged else node
    return over._replace(value=merged)


def without(node: YamlNode, *keys: str) -> YamlNode:
    return node._replace(value={key: item for key, item in node.value.items() if key not in keys})


def dump(name: str, data: Any) -> Source:
    text = dump_yaml(data)
    if len(text.encode()) > DEFAULT_LIMIT:
        raise InputError(f"with all it extends, it is over {DEFAULT_LIMIT // 1024} KiB", name, 1)
    return Source(name, text)


def parse(source: Source) -> YamlNode:
    """The file by itself, with its keys in lower case."""
    file = load_yaml(source)
    if not isinstance(file.data, dict):
        hint = "a variant file is a mapping with keys such as 'extends', 'pieces' and 'win'"
        raise source.error(hint, file.line(()) or 1)
    return root_node(file).map(_with_plain_keys)


def _shipped_parent(extends: YamlNode) -> YamlNode:
    name = extends.text().lower().removeprefix("chess/")
    if name not in shipped_names():
        hint = suggest(name, shipped_names())
        raise extends.error(f"no variant '{excerpt(name)}'; {hint} (a file's name ends in .yml)")
    # A clash with an inherited value is reported where the user can act on it.
    note = f" (inherited from {name})"
    return read_document(shipped(name)).map(
        lambda node: node._replace(file=extends.file, line=extends.line, note=note)
    )


def _with_plain_keys(node: YamlNode) -> YamlNode:
    if not isinstance(node.value, dict):
        return node
    children: dict[str, YamlNode] = {}
    for typed, child in node.value.items():
        if (key := typed.strip().lower().replace("_", "-")) in children:
            raise child.error(f"this key is repeated (first on line {children[key].line})")
        children[key] = child
    return node._replace(value=children)
