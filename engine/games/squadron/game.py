"""Squadron Scramble as a `Game`."""

from collections.abc import Sequence

from referee.engine.census import Vocabulary
from referee.engine.files.errors import InputError
from referee.engine.foul import Mutant
from referee.engine.game import Game, GameSpec
from referee.engine.games.squadron import checks
from referee.engine.games.squadron.cards import HAND_SIZE
from referee.engine.games.squadron.deck_file import default_source, read_deck
from referee.engine.games.squadron.how_to_play import squadron_rules
from referee.engine.games.squadron.mutants import MUTANTS
from referee.engine.games.squadron.position import read_into
from referee.engine.games.squadron.war import VOCABULARY, War
from referee.engine.how_to_play import own_explanation
from referee.engine.options import Option


class Squadron(Game):
    name = "squadron"
    summary = "Squadron Scramble: lay down squadrons, and shoot down the others' bombers."
    dialect = "squadron"
    seats = range(2, 7)
    hidden = True
    file_option = "deck"
    options = (
        Option("target", 250, "The war ends once someone has this score.", 1, 10**9),
        Option("battles", 50, "The war ends after this many battles.", 1, 10_000),
        Option("battle-turns", 500, "A battle ends after this many turns.", 1, 100_000),
        Option("fighter-squadron", 15, "Points for a fighter squadron.", 0, 10_000),
        Option("bomber-squadron", 30, "Points for a bomber squadron.", 0, 10_000),
        Option("fighter-card", 5, "Penalty for a fighter left in the hand.", 0, 10_000),
        Option("bomber-card", 10, "Penalty for a bomber left in the hand.", 0, 10_000),
        Option("wild-card", 0, "Penalty for a wild left in the hand.", 0, 10_000),
        Option("exchange", False, "Lets a player swap an aircraft for a wild on the table."),
        Option("deck", "", "A deck file of your own, in YAML or XML."),
    )

    def __init__(self, spec: GameSpec | None = None) -> None:
        super().__init__(spec)
        self.deck = read_deck(self.spec.rules or default_source())
        self.max_turns = self.settings["battles"] * self.settings["battle-turns"]
        swap_rules = checks.SWAP_RULES if self.settings["exchange"] else ()
        self.rules = (*checks.DRAW_RULES, *swap_rules, *checks.FINISH_CHECKS)

    def start(self, seats: int, seed: int, position: str | None = None) -> War:
        self.check_seats(seats)
        war = War(self.deck, self.settings, seats, seed)
        if position is not None:
            read_into(war, position)
        return war

    def check_seats(self, seats: int) -> None:
        super().check_seats(seats)
        if len(self.deck.cards) < seats * HAND_SIZE + 2:
            raise InputError(f"a deck of {len(self.deck.cards)} is too small for {seats} players")

    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    def faults(self) -> Sequence[Mutant]:
        return [*super().faults(), *MUTANTS]


@own_explanation.register
def _squadron_explanation(game: Squadron, seats: int) -> list[str]:
    return squadron_rules(game.settings)
