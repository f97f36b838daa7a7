"""Reads how a variant is won and drawn."""

from collections.abc import Mapping

from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.model.men import PieceType, with_article
from referee.engine.games.chess.model.variant import Endings, Need, Race
from referee.engine.games.chess.variant_file.moves import read_letter, read_letters
from referee.engine.games.chess.variant_file.regions import RegionReader

_ROYAL_WINS = ("checkmate", "take-a-royal", "take-all-royals")
_EXTINCTION_KEYS = ("extinction", "leaving", "together")
_RACE_KEYS = ("reach", "piece", "all", "reply")


class EndingReader:
    def __init__(self, kinds: Mapping[str, PieceType], regions: RegionReader) -> None:
        self._kinds, self._regions, lettering = kinds, regions, regions.lettering
        self._codes, self._owned = lettering.codes, lettering.owned
        self._sides, self._cells = range(len(lettering.sides)), regions.start_cells
        self._royals = tuple(letter for letter, kind in kinds.items() if kind.royal)
        self._needs: list[list[Need]] = [[] for _ in self._sides]
        self._races: list[Race] = []

    def read(self, root: YamlNode) -> Endings:
        win, checks = root.get("win"), root.get("checks")
        forbidden = checks.word(("allowed", "forbidden"), "allowed") == "forbidden"
        if forbidden:
            self._need_royals(checks)
        checkmate = [self._way_to_win(item) for item in win.items()]
        stalemate = root.get("stalemate").word(("draw", "loss", "win", "skip"), "draw")
        if not checkmate and stalemate in ("draw", "skip"):
            raise win.error("there is no way to win; list one, such as checkmate or take-a-royal")
        check = forbidden or any(checkmate)
        if check and (len(self._sides) > 2 or self._royals_can_vanish()):
            self._need(self._royals, 0)
        draws = root.get("draws").only("repetition", "quiet-plies", "max-plies")
        repeats = draws.get("repetition")
        if (repetition := repeats.whole(0, 100, 3)) == 1:
            raise repeats.error("every position occurs once; give 0 for no such draw")
        dead = root.get("dead-material").only("knight", "bishop")
        minors = (dead.get("knight"), dead.get("bishop")) if dead.given else ()
        return Endings(
            check=check,
            checks_forbidden=forbidden,
            needs=self._needs,
            races=self._races,
            stalemate=stalemate,
            repetition=repetition,
            quiet_plies=draws.get("quiet-plies").whole(0, 1_000_000, 100),
            dead_material=tuple(read_letter(node, self._owned) for node in minors),
        )

    def _way_to_win(self, node: YamlNode) -> bool:
        """Notes one, and says whether it is checkmate."""
        if isinstance(node.value, dict):
            if node.only(*_EXTINCTION_KEYS, *_RACE_KEYS).get("reach").given:
                self._race(node.only(*_RACE_KEYS))
            else:
                self._extinction(node.only(*_EXTINCTION_KEYS))
            return False
        word = node.word(_ROYAL_WINS)
        self._need_royals(node)
        if word != "checkmate":
            self._need(self._royals, None if word == "take-a-royal" else 0)
        return word == "checkmate"

    def _need_royals(self, node: YamlNode) -> None:
        if not self._royals:
            raise node.error("this needs a piece with 'royal: true'")

    def _royals_can_vanish(self) -> bool:
        """Whether one can be lost in spite of the rule of check: by mutating, or in passing."""
        return any(
            kind.mutations
            or any(pattern.passable for pattern in kind.patterns)
            or any(term.in_passing for p in kind.patterns for term in p.terms())
            for kind in map(self._kinds.__getitem__, self._royals)
        )

    def _extinction(self, node: YamlNode) -> None:
        letters = read_letters(node.get("extinction"), self._owned)
        if not letters:
            raise node.error("give 'extinction' with the pieces' letters, or 'reach' with squares")
        groups = [letters] if node.get("together").flag() else [(letter,) for letter in letters]
        for group in groups:
            self._need(group, node.get("leaving").whole(0, 675, 0))

    def _need(self, letters: tuple[str, ...], leaving: int | None) -> None:
        """Without `leaving`, a side needs as many as it starts with."""
        name = " or ".join(self._kinds[letter].name for letter in letters)
        for side in self._sides:
            codes = tuple(self._codes[letter, side] for letter in letters)
            left = max(0, sum(map(self._cells.count, codes)) - 1) if leaving is None else leaving
            if not left:
                reason = f"has no {name} left"
            elif leaving is None:
                reason = f"has lost {with_article(name)}"
            else:
                reason = f"has no more than {left} {name} left"
            self._needs[side].append(Need(codes, left, reason))

    def _race(self, node: YamlNode) -> None:
        letters = read_letters(node.get("piece"), self._owned) or tuple(self._owned)
        codes = [[self._codes[letter, side] for letter in letters] for side in self._sides]
        reply = node.get("reply").flag()
        if reply and len(self._sides) > 2:
            raise node.get("reply").error("a last reply is for games of two sides")
        region = self._regions.read(node.get("reach"), letters)
        self._races.append(Race(codes, region, node.get("all").flag(), reply))
