"""Draws a random army from the pools in a file's `army`, giving an ordinary variant file."""

from collections.abc import Iterator, Mapping
from typing import Any

from referee.engine.files.errors import excerpt
from referee.engine.files.text import Source
from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.model.patterns import DISPLACE
from referee.engine.games.chess.model.variant import Variant
from referee.engine.games.chess.variant_file.document import MOVEMENT, dump, without
from referee.engine.games.chess.variant_file.moves import PatternReader, read_letter
from referee.engine.games.chess.variant_file.regions import RegionReader
from referee.engine.seeds import derive

_POINTS_A_TIER = 10
MAX_SEED = 10**60


def draw_army(root: YamlNode, seed: int, given: Mapping[str, Any], name: str) -> Source:
    """`root` has its options filled in. Those in `given` stay declared, fixed at their values."""
    army = root.get("army").only("seed", "mode", "budget", "tiers", "ranks", "pools")
    pieces = root.get("pieces").entries()
    letters = {key.upper(): node for key, node in pieces.items()}
    data = without(root, "army", "options").data()
    drawn = {root.get("pieces").key: dict(root.get("pieces").data())}
    for place, pool, extra in list(_pools(army, seed)):
        piece = letters[read_letter(place._replace(value=place.key), letters)]
        pick = pool[derive(seed, "piece", place.key.upper()) % len(pool)]
        moves = pick.data() if isinstance(pick.value, dict) else {"betza": pick.text()}
        drawn[root.get("pieces").key][piece.key] = without(piece, *MOVEMENT).data() | extra | moves
    summary = f"{root.get('summary').text('A random army.')} Drawn with seed {seed}."
    fixed = {"help": "The army was drawn with this."}
    options = {key: {"default": value, "choices": [value]} | fixed for key, value in given.items()}
    head = {"summary": summary} | ({"options": options} if options else {})
    rest = {key: value for key, value in data.items() if key.lower() != "summary"}
    return dump(name, head | rest | drawn)


def check_pools(army: YamlNode, variant: Variant) -> None:
    """Reads every entry, so that a bad one is found now and not by the deal that draws it."""
    regions = RegionReader(variant.lettering, variant.start_cells)
    reader = PatternReader(regions, variant.kinds, own_letter="", capture=DISPLACE)
    tiers = [tier.get("pool") for tier in army.get("tiers").items()]
    for pool in (*tiers, *army.get("pools").entries().values()):
        if not pool.items():
            raise pool.error("a pool needs at least one entry")
        for entry in pool.items():
            if isinstance(entry.value, dict):
                reader.of_piece(entry.only("value", *MOVEMENT))
            else:
                reader.read(entry)


def _pools(
    army: YamlNode, seed: int
) -> Iterator[tuple[YamlNode, list[YamlNode], dict[str, float]]]:
    """For each piece to draw: its key, its pool, and the value that goes with that."""
    tiers = [tier.only("value", "pool") for tier in army.get("tiers").items()]
    ranks = list(army.get("ranks").entries().values())
    if ranks and not tiers:
        raise army.get("tiers").error(f"'{excerpt(ranks[0].key)}' needs tiers to be drawn from")
    levels = [node.whole(0, len(tiers) - 1) for node in ranks]
    if army.get("mode").word(("classic", "budget"), "classic") == "budget":
        points = army.get("budget").whole(0, 10_000, 50 + derive(seed, "budget") % 30)
        for index, node in enumerate(ranks):
            spent = derive(seed, "spend", node.key.upper()) % (points + 1)
            points -= spent
            levels[index] = min(spent // _POINTS_A_TIER, len(tiers) - 1)
    for node, level in zip(ranks, levels, strict=True):
        value = tiers[level].get("value").number(0, 10_000, 3)
        yield node, tiers[level].get("pool").items(), {"value": value}
    for node in army.get("pools").entries().values():
        yield node, node.items(), {}
