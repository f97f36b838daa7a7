"""The state that a bot is given is the match's, and tells it nothing that its seat may not know."""

import pickle
from collections import Counter
from itertools import chain
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import referee
from referee.engine.files.units import TimeControl
from referee.engine.steps import legal_moves
from referee.proxy.players.function.wire import parse
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.exchange import Registration
from tests.looking_ahead import LookingBot, watch
from tests.players import CONNECT_FOUR
from tests.support import ROOT

GAMES = ROOT / "tests" / "games"
ILLEGAL = b'<MOVE text="nonsense"/>\n'
few = settings(max_examples=4, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**128)


def is_the_match(state, match):
    seat = state.to_move()
    assert isinstance(state, type(match.state)) and state is not match.state
    assert state.position() == match.state.position()
    assert list(state.moves()) == list(legal_moves(match.state, seat))
    move = Random(match.turns).choice(state.moves())
    state.play(move)  # Its own copy: the next turn's state is none the worse.
    return move


@pytest.mark.parametrize(
    ("game", "seats", "more"),
    [
        ("chess", 2, {"options": {"max-plies": 30}}),
        ("chess", 2, {"options": {"max-plies": 8}, "position": "7k/8/8/8/8/8/PP6/K7 b - - 0 1"}),
        ("chess/wild", 2, {"options": {"max-plies": 10}}),
        ("chess/fourplayer", 4, {"options": {"max-plies": 16}, "lapses": {3: ILLEGAL}}),
        ("hexwar", 2, {"options": {"turn-limit": 4}}),
        (CONNECT_FOUR, 2, {}),
        ("2048", 1, {}),
        ("tron", 4, {"seed": 3, "lapses": {2: ILLEGAL}}),
        ("dilemma", 2, {"options": {"rounds": 9}}),
        (GAMES / "climb.py", 1, {"position": "after 2 random steps"}),
        ("openspiel/pig", 3, {"options": {"winscore": 15}, "lapses": {2: ILLEGAL}}),
        ("openspiel/oshi_zumo", 2, {}),
    ],
)
def test_the_state_is_a_private_copy_of_the_match(game, seats, more):
    assert watch(game, is_the_match, seats, **more).turns > 1


def test_repetitions_count():
    shuffle, endings = ["g1f3", "g8f6", "f3g1", "f6g8"], []

    def check(state, match):
        endings.append(state.after(move := shuffle[match.turns % 4]).outcome())
        return move

    result = watch("chess", check)
    assert "repetition" in result.reason and endings[-1].reason == result.reason
    assert not any(endings[:-1])


def test_an_unwritable_game_is_followed_past_a_seat_that_left(tmp_path):
    (tmp_path / "count.py").write_text("""
import referee

class Count(referee.UnwritableState):
    def __init__(self): self.seats, self.said = [0, 1, 2], []
    def to_move(self): return self.seats[len(self.said) % len(self.seats)]
    def view(self, seat): return f"{len(self.said)} said"
    def position(self): return str(self.said)
    def moves(self): return ["a", "b"]
    def remove(self, seat): self.seats.remove(seat)
    def outcome(self): return referee.Outcome("over") if len(self.said) > 10 else None
    def play(self, move):
        if move not in self.moves():
            raise referee.illegal_move(move, "no", [])
        self.said.append((self.to_move(), move))

class Game(referee.BoardGame):
    seats = (3,)
    def start(self, seats, seed, position=None): return Count()
""")
    assert watch(tmp_path / "count.py", is_the_match, 3, lapses={3: ILLEGAL}).turns == 11


def test_a_simultaneous_step_is_chosen_in_turns_with_the_bot_first():
    asked = []

    def check(state, match):
        asked.append(me := state.to_move())
        half = pickle.loads(pickle.dumps(state.after("defect"))).copy()
        assert (half.to_move(), half.position()) == (1 - me, state.position())
        whole = half.after("cooperate")
        assert whole.position() == state.after_step({me: "defect", 1 - me: "cooperate"}).position()
        assert (whole.score(me) - state.score(me), whole.to_move()) == (5, me)

    watch("dilemma", check, options={"rounds": 3})
    assert asked == [0, 1] * 3


def test_the_next_tile_in_2048_is_foreseen_no_better_than_by_chance():
    hits = expected = 0

    def check(state, match):
        nonlocal hits, expected
        move = Random(match.turns).choice(state.moves())
        foreseen, real = state.after(move).tiles, match.state.after(move).tiles
        hits += foreseen == real
        expected += (0.9**2 + 0.1**2) / (real.count(0) + 1)
        return move

    for seed in range(8):
        watch("2048", check, 1, seed)
    assert expected > 100 and abs(hits - expected) < 3 * expected**0.5


def test_the_next_die_is_foreseen_no_better_than_by_chance():
    hits = []

    def check(state, match):
        if "roll" not in state.moves():
            return None
        foreseen, real = (each.after("roll").spiel.history() for each in (state, match.state))
        hits.append(foreseen == real)
        return "roll" if match.turns % 3 else None

    for seed in range(3):
        watch("openspiel/pig", check, seed=seed)
    assert len(hits) > 200 and abs(sum(hits) - len(hits) / 6) < 3 * (len(hits) * 5 / 36) ** 0.5


@pytest.mark.parametrize(("game", "seats"), [("2048", 1), ("openspiel/pig", 2)])
def test_a_sample_has_other_luck_to_come(game, seats):
    def check(state, match):
        if match.turns == 0:
            samples = [state.sample(Random(seed)) for seed in range(20)]
            assert {each.position() for each in samples} == {state.position()}
            assert len({each.after(state.moves()[0]).position() for each in samples}) > 3

    watch(game, check, seats)


def looks_by_view(game, seats, deals):
    """For each view that a seat had, all that it could work out there, with the true states."""
    found = {}

    def check(state, match):
        seat = state.to_move()
        samples = [state.sample(Random(seed)) for seed in range(3)]
        assert all(each.view(seat) == state.position() for each in samples)
        assert all(each.moves() == state.moves() for each in samples)
        known = (state.observation() or {}).get("information_state", state.position())
        looks = (str(state.observation()), *(each.position() for each in samples))
        found.setdefault((seat, known), {})[match.state.position()] = looks

    for seed in deals:
        watch(game, check, seats, seed)
    return found


@pytest.mark.parametrize(
    ("game", "seats"),
    [("openspiel/kuhn_poker", 3), ("openspiel/leduc_poker", 2), (GAMES / "high_card.py", 2)],
)
def test_deals_that_look_alike_give_the_same_look_ahead(game, seats):
    found = looks_by_view(game, seats, range(40))
    assert sum(len(by_deal) > 1 for by_deal in found.values()) > 3
    assert all(len(set(by_deal.values())) == 1 for by_deal in found.values())


@pytest.mark.parametrize(("game", "seats"), [("hearts", 4), ("euchre", 4), ("oh_hell", 3)])
def test_samples_of_larger_games_fit_and_are_not_the_deal(game, seats):
    found = looks_by_view(f"openspiel/{game}", seats, [1])
    deal, looks = next(iter(next(iter(found.values())).items()))
    assert len(set(looks[1:]) - {deal}) > 1


@pytest.mark.parametrize(
    ("game", "seats", "why"),
    [
        ("openspiel/liars_dice", 2, "OpenSpiel cannot sample what openspiel/liars_dice hides"),
        ("openspiel/universal_poker", 3, "cannot sample"),  # Resampling it would crash.
        (GAMES / "auction.py", 2, "hides part of its state, and offers no sample"),
    ],
)
def test_without_samples_there_is_the_view_and_a_reason(game, seats, why):
    def check(state, match):
        assert state.position() == match.state.view(state.to_move())
        with pytest.raises(referee.LookaheadError, match=why):
            state.after("any")
        with pytest.raises(AttributeError, match="one seat's view, because"):
            state.board  # noqa: B018
        return None if state.moves() else '{"bid": 0}'

    assert watch(game, check, seats).turns > 1


def test_a_released_games_own_sample_is_left_alone(tmp_path):
    own = "class Grid(referee.BoardState):\n    def sample(self): return 'mine'\n"
    with open(CONNECT_FOUR) as example:
        text = example.read().replace("class Grid(referee.BoardState):\n", own)
    (tmp_path / "own.py").write_text(text)
    said = []
    watch(tmp_path / "own.py", lambda state, match: said.append(state.sample()))
    assert set(said) == {"mine"}


def cards_in(battle):
    table = [card for placed in battle.table for card in placed.cards]
    return Counter([*chain(*battle.hands), *battle.deck, *battle.stack, *table])


@few
@given(seeds, st.integers(2, 4), st.booleans())
def test_a_squadron_sample_fits_all_that_the_seat_has_seen(seed, seats, exchange):
    chance = Random(seed)

    def check(state, match):
        real, war = match.state.battle, state.sample(chance)
        guess, moves = war.battle, state.moves()
        assert war.moves() == moves and cards_in(guess) == Counter(war.deck.cards)
        if not state.has_drawn:
            assert (guess.stack, guess.table) == (real.stack, real.table)
            assert guess.hands[state.seat] == real.hands[state.seat] == state.hand
            assert list(map(len, guess.hands)) == list(map(len, real.hands)) == state.hand_sizes
            assert (war.scores, war.number) == (match.state.scores, match.state.number)
            assert len(guess.deck) == len(real.deck) == state.deck_size
            if real.reshuffles == 1 and seats == 2 and len(real.deck) < 2:
                assert len(set(guess.hands[1 - state.seat]) - set(real.hands[1 - state.seat])) < 2
            return "deck" if chance.random() < 0.9 else chance.choice(moves[:3])
        war.play(chance.choice(moves))  # Whatever is listed is legal.
        return moves[0] if chance.random() < 0.1 else moves[-1]

    options = {"battles": 2, "battle-turns": 70, "target": 10**6, "exchange": exchange}
    watch("squadron", check, seats, seed, options, {40: b"<TRUE/>\n"} if seats > 2 else None)


@few
@given(seeds, seeds)
def test_squadron_look_ahead_is_the_same_whatever_is_hidden(seed, other):
    def first_looks(seed, theirs):
        looks = []

        def check(state, match):
            later = state.after(state.moves()[0])
            looks.append((state.sample(Random(0)).position(), later.position()))

        hands = f'[["I-16 #1", "VICTORY"], ["{theirs}", "KEEPEM #1"]]'
        position = f'{{"hands": {hands}, "stack": ["I-16 #2"]}}'
        options = {"battles": 1, "battle-turns": 1}
        watch("squadron", check, 2, seed, options, position=position)
        return looks[0]

    assert first_looks(seed, "I-16 #3") == first_looks(other, "KEEPEM #2")


def test_a_squadron_move_can_be_built_from_cards():
    def check(state, match):
        if not state.has_drawn:
            return "stack:1"
        return state.finish(None, attacks=[(state.hand, state.targets[0])])

    position = (
        '{"hands": [["I-16 #1", "VICTORY"], ["KEEPEM #1"]], "stack": ["I-16 #2"], "table": '
        '[[1, "laid", ["Dornier Do 26 #1", "Dornier Do 26 #2", "Dornier Do 26 #3"]]]}'
    )
    result = watch("squadron", check, options={"battles": 1}, position=position)
    assert [player.score for player in result.players] == [45, 0]


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ("draw", "bad-move-text"),
        ("return:Spitfire", "bad-move-text"),
        ("stack:2", "stack-range"),
        ("return:VICTORY", "done-before-draw"),
    ],
)
def test_a_wrong_squadron_move_is_a_foul_that_changes_nothing(move, rule):
    state = referee.load_game("squadron").start(2, 1)
    before = state.position()
    with pytest.raises(referee.Foul) as caught:
        state.play(move)
    assert (caught.value.rule, state.position()) == (rule, before)


def test_last_gives_squadron_turns_as_moves():
    made = []

    def check(state, match):
        told = match.players[state.seat]._channel.lookahead.last
        if not state.has_drawn:
            assert told == made[-4:]
        made.append(state.moves()[0])
        return made[-1]

    watch("squadron", check, options={"battles": 1, "battle-turns": 9})
    assert len(made) > 8


def test_rules_that_the_deal_drew_are_taken_from_start():
    """As under `referee connect`, where the bot has only the game before any deal."""
    game = referee.load_game("chess/wild")
    drawn, bot = game.for_deal(9), LookingBot(game, lambda state: None)
    session = dialect_for(drawn).session(2, 9, None)
    for exchange in session.notices()[0], session.turn(0, TimeControl(1), Registration()):
        bot.lookahead.hear(parse(exchange.prompt.xml()))
    assert bot.lookahead.game.rule_text().strip() == drawn.rule_text().strip()
    assert bot.lookahead.state().perft(2) == session.state.perft(2)
