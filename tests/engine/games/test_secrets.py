"""No message to a seat depends on a card that it may not see, or on a choice that is pending."""

from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from referee.proxy.protocol.message import element
from tests.players import local_match

QUICK = settings(max_examples=6, derandomize=True, deadline=None, database=None)
ILLEGAL = b'<MOVE text="no-such-move"/>\n'
CHANCE = -1  # OpenSpiel's number for it.


def heard(game, options, bots, seed):
    match, channels = local_match(game, [bot | {"events": True} for bot in bots], seed, options)
    log = match.run()
    return match, log, [channel.heard for channel in channels]


@pytest.mark.parametrize(
    ("name", "options", "seats"),
    [
        ("kuhn_poker", {}, 2),
        ("kuhn_poker", {}, 3),
        ("leduc_poker", {"tensor": "information-state"}, 2),
        ("leduc_poker", {"tensor": "observation"}, 3),
        ("repeated_leduc_poker", {"num_hands": 1}, 2),
        ("universal_poker", {"numRanks": 3, "numSuits": 2}, 2),
        ("liars_dice", {}, 2),
    ],
)
def test_other_hidden_cards_give_the_same_bytes(name, options, seats):
    compared = []

    @QUICK
    @given(st.integers(0, 999), st.sampled_from([None, None, 2, 3]))
    def check(play, foul_at):
        bots = [{"seed": play + seat} for seat in range(seats)]
        bots[1]["lapses"] = {foul_at: ILLEGAL}
        messages, deals = defaultdict(set), defaultdict(set)
        for seed in range(16):
            match, log, told = heard(f"openspiel/{name}", options, bots, seed)
            state = match.state.spiel
            cards = [each.action for each in state.full_history() if each.player == CHANCE]
            bets = [each.action for each in state.full_history() if each.player != CHANCE]
            scores = [player.score for player in log.result.players]
            # Only this game turns the cards over at a showdown. Its fold is action 0.
            shown = cards if name == "repeated_leduc_poker" and 0 not in bets else None
            for seat in range(seats):
                public = seat, cards[seat], cards[seats:], bets
                for visible, said in ((public, told[seat][:-1]), ((public, scores), told[seat])):
                    key = repr((visible, shown))
                    messages[key].add(tuple(said))
                    deals[key].add(tuple(cards))
        assert [key for key in messages if len(messages[key]) > 1] == []
        compared.extend(key for key in deals if len(deals[key]) > 1)

    check()
    assert len(compared) > 10


def test_a_seat_cannot_count_the_secret_attempts_of_another():
    def tries(*squares):
        return {2 + at: f'<MOVE text="{square}"/>\n'.encode() for at, square in enumerate(squares)}

    crosses = {"lapses": tries("x(0,0)", "x(0,1)", "x(0,2)")}
    direct, blocked = tries("o(1,0)", "o(1,1)"), tries("o(0,0)", "o(1,0)", "o(1,1)")
    games = [
        heard("openspiel/phantom_ttt", {}, [crosses, {"lapses": o}], 1) for o in (direct, blocked)
    ]
    assert [(log.result.turns, log.cases) for _, log, _ in games] == [(5, {}), (6, {})]
    assert games[0][2][0] == games[1][2][0]


def through_turn(messages, step):
    turns = [at for at, message in enumerate(messages) if message.startswith("<TURN")]
    return messages[: turns[step] + 1]


@pytest.mark.parametrize(
    ("name", "options", "seats"),
    [
        ("tron", {"size": 8}, 2),
        ("tron", {"size": 8}, 4),
        ("dilemma", {"rounds": 4}, 2),
        ("openspiel/goofspiel", {"num_cards": 5}, 2),
        ("openspiel/goofspiel", {"num_cards": 5, "imp_info": True}, 3),
    ],
)
def test_another_pending_choice_gives_the_same_bytes(name, options, seats):
    @QUICK
    @given(st.integers(0, 999), st.integers(0, seats - 1), st.integers(0, 2), st.booleans())
    def check(seed, chooser, step, next_seat_fouls):
        bots = [{"seed": seed + seat} for seat in range(seats)]
        *_, told = heard(name, options, bots, seed)
        step = min(step, *(sum(m.startswith("<TURN") for m in each) - 1 for each in told))
        moves = etree.fromstring(through_turn(told[chooser], step)[-1]).get("moves").split()
        offender = (chooser + 1) % seats if next_seat_fouls else None
        if next_seat_fouls:
            bots[offender]["lapses"] = {2 + step: ILLEGAL}
        versions = set()
        for move in moves:
            bots[chooser]["lapses"] = {2 + step: f"{element('MOVE', text=move)}\n".encode()}
            *_, told = heard(name, options, bots, seed)
            # An offender leaves before the step is played, so even its TEND cannot know of it.
            seen = [
                said if s == offender else through_turn(said, step) for s, said in enumerate(told)
            ]
            versions.add(repr(seen))
        assert len(moves) > 1 and len(versions) == 1

    check()
