import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.admin.match.events import Exchanged
from referee.engine.files.errors import InputError
from referee.engine.games.squadron.plays import Attack, Draw, Finish, Swap
from referee.engine.games.squadron.turn import Turn
from referee.engine.registry import find_game
from tests.players import local_log, local_match

SPITFIRES = [f"Supermarine Spitfire #{tag}" for tag in "123"]
DORNIERS = ["Dornier Do 26 #1", "Dornier Do 26 #2", "KEEPEM #1"]


def war_at(options=None, **position):
    game = find_game("squadron", options)
    return game.start(len(position["hands"]), 1, json.dumps(position))


def cards(war, *names):
    return tuple(next(card for card in war.deck.cards if repr(card) == name) for name in names)


def draw_and_return(war):
    turn = Turn(war.battle.situation())
    return war.apply(turn.finish(Finish(False, turn.draw(Draw(None)))))


@settings(max_examples=12)
@given(st.integers(0, 2**64), st.lists(st.booleans(), min_size=2, max_size=6), st.integers(2, 40))
def test_the_hundred_cards_are_conserved(seed, greedy, lapse):
    bots = [{"greedy": each} for each in greedy]
    bots[0]["lapses"] = {lapse: b"<PASS/>"}
    match, _ = local_match("squadron", bots, seed, {"battles": 3, "battle-turns": 90})
    for _ in match.events():
        battle = match.state.battle
        piles = [battle.deck, battle.stack, *battle.hands, *(each.cards for each in battle.table)]
        found = [card for pile in piles for card in pile]
        assert len(found) == len(set(found)) == 100


@settings(max_examples=8)
@given(st.integers(0, 2**64), st.integers(2, 4))
def test_no_message_reveals_a_card_that_the_seat_may_not_know(seed, seats):
    bots = [{"events": True, "greedy": seat == 0} for seat in range(seats)]
    match, channels = local_match(
        "squadron", bots, seed, {"battles": 1, "battle-turns": 60, "exchange": True}
    )
    public = set(match.state.battle.stack)
    held = [set(hand) for hand in match.state.battle.hands]
    for event in match.events():
        if isinstance(event, Exchanged) and event.moment == "turn":
            continue  # The card that it drew is not in the hand yet.
        battle = match.state.battle
        public |= {*battle.stack, *(card for each in battle.table for card in each.cards)}
        for seat, channel in enumerate(channels):
            held[seat] |= set(battle.hands[seat])
            sent = " ".join(channel.heard)
            channel.heard.clear()
            named = {f"{n} #{t}" for n, t in re.findall(r'NAME="([^"]*)" TAG="(.)"', sent)}
            named |= {f"KEEPEM #{tag}" for tag in re.findall(r'KEEPEM TAG="(.)"', sent)}
            named |= set(re.findall("VICTORY", sent))
            assert named <= set(map(repr, public | held[seat]))
    assert match.turns > 0


def test_greedy_clearly_beats_random():
    logs = [local_log("squadron", [{"greedy": True}, {}], seed) for seed in range(12)]
    assert sum(log.result.players[0].outcome == "victory" for log in logs) >= 11
    assert any(b"<ATTACK>" in said for log in logs for e in log.answers for said in e.said)


def test_a_deal_is_fixed_for_good():
    war = find_game("squadron").start(2, 7)
    assert (war.to_move(), repr(war.battle.hands[0][:2])) == (
        0,
        "[Boeing B-17E #2, Baku Geki KI-99 #2]",
    )


def test_an_attack_moves_the_bombers_and_their_points_to_the_attacker():
    war = war_at(
        {"battles": 1},
        hands=[SPITFIRES, ["I-16 #1", "Short Stirling #1", "VICTORY"]],
        table=[[1, "laid", DORNIERS]],
    )
    turn = Turn(war.battle.situation())
    attack = Attack(cards(war, *SPITFIRES), cards(war, *DORNIERS))
    report = war.apply(turn.finish(Finish(True, turn.draw(Draw(None)), (), [attack])))
    assert report.losses == [(1, attack.bombers)]
    assert war.scores == [15 + 30, -5 - 10 - 0]
    assert war.outcome().places == [[0], [1]]


def test_only_others_laid_bombers_are_offered():
    table = [[0, "laid", DORNIERS], [1, "laid", SPITFIRES]]
    table += [[1, "shot-down", ["Short Stirling #1", "KEEPEM #2", "KEEPEM #3"]]]
    table += [[2, "laid", ["Martin B-26C #1", "KEEPEM #4", "KEEPEM #5"]]]
    war = war_at(hands=[["I-16 #1"], ["I-16 #2"], ["I-16 #3"]], table=table)
    war.remove(2)
    situation = war.battle.situation()
    assert situation.allies_bombers == [cards(war, *table[3][2])]
    assert situation.axis_bombers == []


def test_an_exchange_changes_the_squadron_on_the_table():
    war = war_at(hands=[["Dornier Do 26 #3"], ["I-16 #1"]], table=[[1, "laid", DORNIERS]])
    turn = Turn(war.battle.situation())
    drawn = turn.draw(Draw(None))
    turn.swap(Swap(*cards(war, "Dornier Do 26 #3", "KEEPEM #1")))
    war.apply(turn.finish(Finish(False, drawn)))
    assert repr(war.battle.hands[0]) == "[KEEPEM #1]"
    assert [card.tag for card in war.battle.table[0].cards] == ["1", "2", "3"]


@pytest.mark.parametrize(("stacked", "battle", "deck"), [(1, 2, 85), (2, 1, 2)])
def test_an_empty_deck_is_reshuffled_from_three_cards(stacked, battle, deck):
    war = war_at(hands=[["I-16 #1"], ["I-16 #2"]], deck=["VICTORY"], stack=SPITFIRES[:stacked])
    draw_and_return(war)
    assert (war.number, len(war.battle.deck), len(war.battle.stack)) == (battle, deck, 1)


def test_naive_play_ends_at_the_limits():
    war, turns = find_game("squadron", {"battles": 2, "battle-turns": 100}).start(2, 3), 0
    while not war.outcome():
        draw_and_return(war)
        turns += 1
    assert turns == 200


@pytest.mark.parametrize(
    ("position", "says"),
    [
        ("e2e4", "write JSON"),
        ('{"hand": []}', "did you mean 'hands'"),
        ('{"hands": [["I-16 #1"]]}', "a hand for each seat"),
        ('{"hands": [["I-16 #1"], ["I-16 #1"]]}', "two places"),
        ('{"hands": [["I-17 #1"], []]}', "did you mean 'I-16 #1'"),
        ('{"hands": [[], []], "table": [[0, "laid", ["VICTORY"]]]}', "not a squadron"),
        ('{"hands": [[], []], "deck": []}', "no deck"),
        ('{"hands": [[], []], "out": [1]}', "two seats"),
    ],
)
def test_a_bad_position_is_explained(position, says):
    with pytest.raises(InputError, match=says):
        find_game("squadron").start(2, 0, position)
