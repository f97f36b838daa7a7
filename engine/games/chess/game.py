"""The game `chess`: a shipped variant, or a variant file of the user's."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeGuard

from referee.engine.books import Entry, entries_in, line_entries
from referee.engine.census import Vocabulary
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import Source
from referee.engine.files.yaml_node import YamlNode
from referee.engine.game import Game, GameSpec
from referee.engine.games.chess.explain.reasons import reasons_in
from referee.engine.games.chess.fen import check_position, read_fen, settled
from referee.engine.games.chess.model.bits import Lazy, squares_of
from referee.engine.games.chess.model.position import Position
from referee.engine.games.chess.state import ChessState
from referee.engine.games.chess.variant_file import document
from referee.engine.games.chess.variant_file.compiler import KEYS, read_variant
from referee.engine.games.chess.variant_file.options import CLOCKS, declared_options, with_settings
from referee.engine.games.chess.variant_file.shuffle import read_shuffle, shuffled
from referee.engine.how_to_play import ExplainedGame
from referee.engine.options import read_options
from referee.engine.revisions import as_in_revision

# What other chess programs take for granted, in UCI and in PGN.
STANDARD = "chess"  # The variant that needs no name.
USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


class Chess(ExplainedGame):
    name = "chess"
    summary = "Standard chess, by the FIDE moves."
    has_variants = True

    uci_variant: str | None  # What engines call it, if they know it.
    pgn_variant: str | None  # Its `Variant` tag, which standard chess does without.
    chess960: bool  # Whether castling is free and written as king to rook.

    def __init__(self, spec: GameSpec | None = None) -> None:
        spec = spec or GameSpec(self.name)
        self._source = spec.rules or _shipped(spec.name)
        self._file = root = document.read_document(self._source).only(*KEYS)
        self.options = declared_options(root)
        super().__init__(spec)
        root = with_settings(root, self.settings)
        self._has_army, self._draws_army = root.get("army").given, False
        if self._has_army:
            root = self._with_army(root)
        self._start = read_variant(root)
        self._variant = variant = self._start.variant
        self._positions = Lazy(self._read, limit=64)  # Each opening is played more than once.
        self._arrangements = read_shuffle(root.get("shuffle"), self._start)
        self.summary = root.get("summary").text(root.get("name").text("A chess variant."))
        self.seats = (len(variant.sides) * variant.turn.seats_per_side,)
        self.illegal_reasons = reasons_in(variant)
        self.max_turns = self.settings["max-plies"] + 1
        self.default_time = CLOCKS.get(self.settings["clock"])
        self.uci_variant = root.get("uci-variant").text("") or None
        self.pgn_variant = root.get("pgn-variant").text("") or None
        self.chess960 = bool(variant.castling and variant.castling.free)

    @classmethod
    def variants(cls) -> Mapping[str, str]:
        return {
            name: document.parse(document.shipped(name)).get("summary").text()
            for name in document.shipped_names()
            if name != cls.name
        }

    @classmethod
    def inline_files(cls, rules: Source) -> Source:
        if not document.names_file(document.parse(rules)):
            return rules
        root = document.read_document(rules, open_files=True).only(*KEYS)
        # Checked now, while a mistake can still be traced to its own file and line.
        chosen = with_settings(root, read_options(declared_options(root), {}))
        read_shuffle(chosen.get("shuffle"), read_variant(chosen))
        return document.dump(rules.name, root.data())

    def start(self, seats: int, seed: int, position: str | None = None) -> ChessState:
        self.check_seats(seats)
        if self._draws_army:
            return self.for_deal(seed).start(seats, seed, position)
        if position is not None:
            start = self._positions[position]
        elif self._arrangements:
            from referee.engine.seeds import derive

            drawn = derive(seed, "back rank") % len(self._arrangements)
            start = shuffled(self._start, self._arrangements[drawn])
        else:
            start = self._start
        return ChessState(start, self.settings["max-plies"])

    def for_deal(self, seed: int) -> "Chess":
        if not self._has_army:
            return self
        options, rules = dict(self.spec.options), self._source
        if self._draws_army:
            from referee.engine.seeds import derive

            army_seed = derive(seed, "variant") % 10**9
            named = self._file.get("army").get("seed").text("")
            options |= {named[1:].lower(): str(army_seed)} if named.startswith("$") else {}
            rules = self._army(army_seed, options)
        return Chess(self.spec._replace(options=tuple(sorted(options.items())), rules=rules))

    def sides(self, seats: int) -> Sequence[int]:
        return [seat % len(self._variant.sides) for seat in range(seats)]

    def check_seats(self, seats: int) -> None:
        try:
            super().check_seats(seats)
        except InputError as error:
            for option in self.options:
                case = self._file.get("options").get(option.name).get("cases").get(str(seats))
                if case.get("sides").given:
                    raise InputError(f"{error.message}; add -o {option.name}={seats}") from None
            raise

    def how_to_play(self, seats: int) -> list[str]:
        from referee.engine.games.chess.explain.how_to_play import variant_rules

        return [self.summary, *variant_rules(self._variant, self.settings["max-plies"])]

    def rule_text(self) -> str:
        return self._source.text

    def vocabulary(self) -> Vocabulary:
        board, kinds = self._variant.board, self._variant.kinds.values()
        return Vocabulary(
            units=[kind.name for kind in kinds if not kind.neutral],
            landmarks=[kind.name for kind in kinds if kind.neutral],
            resources=("material", "checks"),
            neighbours={
                board.place(square): list(map(board.place, squares_of(board.neighbours[square])))
                for square in squares_of(board.open)
            },
            rescues=True,
        )

    def _with_army(self, root: YamlNode) -> YamlNode:
        """Without a seed each deal draws its own, and until then seed 0 stands in for it."""
        from referee.engine.games.chess.variant_file.army import MAX_SEED, check_pools

        if self.spec.rules:  # While a mistake can still be traced to its line.
            start = read_variant(root)
            read_shuffle(root.get("shuffle"), start)
            check_pools(root.get("army"), start.variant)
        seed = root.get("army").get("seed")
        drawn = self._army(seed.whole(0, MAX_SEED, 0), dict(self.spec.options))
        self._draws_army = not seed.given
        if seed.given:
            self._source = drawn
        return document.parse(drawn)

    def _army(self, seed: int, options: Mapping[str, str]) -> Source:
        from referee.engine.games.chess.variant_file.army import draw_army

        settings = read_options(self.options, options)
        given = {  # Each becomes an option with one choice, and a choice is a number or text.
            name: typed if isinstance(settings[name], bool) else settings[name]
            for name, typed in options.items()
            if name in self._file.get("options").entries()
        }
        return draw_army(with_settings(self._file, settings), seed, given, self._source.name)

    def _read(self, text: str) -> Position:
        try:
            position = read_fen(self._variant, text)
            check_position(position)
        except InputError as error:
            raise InputError(f"bad position '{excerpt(text, 100)}': {error.message}") from None
        return settled(position)


def is_two_sided_chess(game: Game) -> TypeGuard[Chess]:
    return isinstance(game, Chess) and len(set(game.sides(game.seats[0]))) == 2


@entries_in.register
def _chess_entries(game: Chess, book: str) -> Iterator[Entry]:
    from referee.engine.games.chess.epd import fen_in
    from referee.engine.games.chess.pgn_book import is_pgn, pgn_entries

    return pgn_entries(game, book) if is_pgn(book) else line_entries(book, fen_in)


@as_in_revision.register
def _chess_as_in(game: Chess, revision: int) -> Chess:
    if revision > 1 or not (rules := game.spec.rules):
        return game
    data = document.parse(rules).data() | {"hop-range": "screen"}
    return Chess(game.spec._replace(rules=document.dump(rules.name, data)))


def _shipped(name: str) -> Source:
    variant = name.partition("/")[2] if "/" in name else name
    if variant not in document.shipped_names():
        hint = suggest(variant, document.shipped_names())
        raise InputError(f"unknown chess variant '{excerpt(variant)}'; {hint}")
    return document.shipped(variant)
