import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.admin.contest.formats import FORMATS, Batch, Plan, make_format, rotations, round_robin
from referee.admin.contest.ratings import MatchRanks
from referee.admin.series.seating import partners
from referee.engine.files.errors import InputError

TWO, FOUR, PARTNERS = (0, 1), (0, 1, 2, 3), (0, 1, 0, 1)
TABLES = [tuple(range(seats)) for seats in range(2, 7)] + [PARTNERS, (0, 1, 1, 0)]


def names(count):
    return tuple(f"b{number:03}" for number in range(count))


def stronger(seating, sides, rng):
    """A lower number always wins."""
    total = Counter()
    for name, side in zip(seating, sides, strict=True):
        total[side] += int(name[1:])
    return tuple(1 + sum(other < total[side] for other in total.values()) for side in sides)


def drawn(seating, sides, rng):
    return (1,) * len(sides)


def by_chance(seating, sides, rng):
    ranks = {side: rng.randint(1, 3) for side in sides}
    return tuple(ranks[side] for side in sides)


def failing(seating, sides, rng):
    return by_chance(seating, sides, rng) if rng.random() < 0.6 else None


def run(kind, plan, judge=stronger, history=()):
    pairing, history, rng = make_format(kind, plan), list(history), random.Random(plan.seed)
    while deals := pairing.next_batch(history):
        played = [
            MatchRanks(deal.number, seating, plan.sides, ranks)
            for deal in deals
            for seating in rotations(deal.table, plan.sides)
            if (ranks := judge(seating, plan.sides, rng))
        ]
        history.append(Batch(deals, played))
        assert len(history) < 200
    return pairing, history


def deals_of(history):
    return [deal for batch in history for deal in batch.deals]


def loads(deals):
    return Counter(name for deal in deals for name in deal.table)


def meetings(deals):
    return Counter(pair for deal in deals for pair in combinations(sorted(deal.table), 2))


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@pytest.mark.parametrize("sides", [*TABLES, (0, 0, 1, 1), (0, 1, 2, 0, 1, 2)])
def test_rotations_seat_everyone_everywhere_with_the_same_partners(sides):
    table = names(len(sides))
    seatings = rotations(table, sides)
    assert seatings[0] == table
    assert all(sorted(seat) == list(table) for seat in zip(*seatings, strict=True))
    assert all(set(partners(s, sides)) == set(partners(table, sides)) for s in seatings)


@pytest.mark.parametrize("kind", FORMATS)
@given(
    sides=st.sampled_from(TABLES),
    spare=st.integers(0, 4),
    rounds=st.integers(1, 3),
    seed=st.integers(0, 99),
    judge=st.sampled_from([stronger, drawn, by_chance, failing]),
)
def test_every_format_ends_and_ignores_order(kind, sides, spare, rounds, seed, judge):
    entrants = names(len(sides) + spare)
    plan = Plan(entrants, sides, seed, rounds, challengers=entrants[:1])
    pairing, history = run(kind, plan, judge)
    deals = deals_of(history)
    assert len({deal.key for deal in deals}) == len(deals)
    assert all(len(set(deal.table)) == len(sides) for deal in deals)
    if kind == "knockout":
        assert len(deals) * len(sides) >= pairing.matches()
        assert list(pairing.places(history).values()).count(1) == 1
    else:
        assert len(deals) * len(sides) == pairing.matches()
    backwards = [Batch(batch.deals[::-1], batch.played[::-1]) for batch in history[:-1]]
    again = make_format(kind, plan._replace(entrants=entrants[::-1]))
    assert again.next_batch(backwards) == history[-1].deals


@pytest.mark.parametrize(
    ("kind", "plan", "message"),
    [
        ("gauntlet", Plan(names(3), TWO, 1), "needs `challengers`"),
        ("gauntlet", Plan(names(2), TWO, 1, challengers=names(2)), "to be their opponents"),
        ("knockout", Plan(names(2), TWO, 1, seeding=("b001", "b001")), "listed twice"),
    ],
)
def test_a_plan_that_cannot_work_is_refused(kind, plan, message):
    with pytest.raises(InputError, match=message):
        make_format(kind, plan)


@pytest.mark.parametrize("count", [2, 7, 8])
def test_round_robin_gives_every_pair_its_deals_and_can_be_cut_anywhere(count):
    deals = deals_of(run("round-robin", Plan(names(count), TWO, 1, rounds=3))[1])
    assert meetings(deals) == dict.fromkeys(combinations(names(count), 2), 3)
    assert all(spread(loads(deals[:cut]), names(count)) <= 2 for cut in range(len(deals)))


def test_round_robin_tries_every_partnership():
    deals = deals_of(run("round-robin", Plan(names(5), PARTNERS, 1))[1])
    together = Counter(pair for deal in deals for pair in partners(deal.table, PARTNERS))
    assert len(together) == 10
    assert set(together.values()) == {3}


@pytest.mark.parametrize("kind", ["round-robin", "gauntlet"])
@pytest.mark.parametrize("sides", [TWO, FOUR, PARTNERS])
def test_a_late_entrant_and_more_rounds_add_only_what_is_missing(kind, sides):
    plan = Plan(names(7)[1:], sides, 1, rounds=1, challengers=("b003",))
    _, before = run(kind, plan)
    grown = plan._replace(entrants=names(7), rounds=2)
    assert sorted(deals_of(run(kind, grown, history=before)[1])) == sorted(
        deals_of(run(kind, grown)[1])
    )


def test_200_bots_at_4_seats_get_a_balanced_sample_and_are_told():
    pairing = make_format("round-robin", Plan(names(200), FOUR, 1))
    deals = pairing.next_batch([])
    assert "64,684,950 possible tables" in pairing.note()
    assert len(deals) * 4 == pairing.matches() == 13_400
    assert set(loads(deals).values()) == {67}
    assert spread(loads(deals[:777]), names(200)) == 1
    met = meetings(deals)
    assert len(met) > 0.9 * 19_900
    assert max(met.values()) <= 3
    assert pairing.next_batch([Batch(deals, [])]) == []


def test_a_late_entrant_to_a_sample_plays_only_its_own_tables():
    plan = Plan(names(20), FOUR, 1)
    _, before = run("round-robin", plan)
    added = make_format("round-robin", plan._replace(entrants=names(21))).next_batch(before)
    assert len(added) == 95
    assert all("b020" in deal.table for deal in added)
    assert spread(loads(added), names(20)) <= 1


@pytest.mark.parametrize(("sides", "count"), [(TWO, 6), (PARTNERS, 30)])
def test_in_a_gauntlet_each_table_has_one_challenger(sides, count):
    everyone = names(count)
    pairing, history = run("gauntlet", Plan(everyone, sides, 1, challengers=everyone[:2]))
    deals = deals_of(history)
    assert len(deals) * len(sides) == pairing.matches()
    assert all(len(set(deal.table) & set(everyone[:2])) == 1 for deal in deals)
    assert spread(loads(deals), everyone[:2]) == 0
    assert spread(loads(deals), everyone[2:]) <= 2


@given(count=st.integers(2, 17), data=st.data())
def test_swiss_repeats_no_pairing_and_no_bye(count, data):
    rounds = data.draw(st.sampled_from([count // 2, count - 1]) | st.integers(1, count - 1))
    plan = Plan(names(count), TWO, data.draw(st.integers(0, 99)), rounds)
    pairing, history = run("swiss", plan, data.draw(st.sampled_from([stronger, by_chance])))
    assert max(meetings(deals_of(history)).values()) == 1
    assert min(loads(deals_of(history))[name] for name in plan.entrants) >= rounds - 1
    assert pairing.note() is None


def test_swiss_pairs_winners_with_winners_and_rests_the_last():
    _, (first, second, *_) = run("swiss", Plan(names(9), TWO, 1, seeding=names(9)))
    assert [deal.table for deal in first.deals] == [(f"b00{n}", f"b00{n + 4}") for n in range(4)]
    assert [deal.table for deal in second.deals[:2]] == [("b000", "b001"), ("b002", "b003")]
    assert "b007" not in loads(second.deals)


def test_swiss_at_four_seats_avoids_repeats_and_says_when_it_cannot():
    deals = deals_of(run("swiss", Plan(names(42), FOUR, 1, rounds=5))[1])
    assert max(meetings(deals).values()) == 1
    assert spread(loads(deals), names(42)) == 1
    assert "meeting again" in make_format("swiss", Plan(names(8), FOUR, 1, rounds=3)).note()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("count", "seats", "at_first", "rounds"),
    [(16, 4, 5, 5), (20, 4, 5, 5), (21, 4, 4, 4), (15, 3, 5, 5), (16, 2, 4, 15), (11, 2, 4, 11)],
)
def test_swiss_finds_a_way_without_repeats_in_a_tight_field(count, seats, at_first, rounds, seed):
    plan = Plan(names(count), tuple(range(seats)), seed, at_first)
    _, history = run("swiss", plan, by_chance)
    pairing, history = run("swiss", plan._replace(rounds=rounds), by_chance, history)
    assert len(history) == rounds and max(meetings(deals_of(history)).values()) == 1
    assert spread(loads(deals_of(history)), plan.entrants) <= 1
    assert pairing.note(history) is None


def test_swiss_names_the_round_in_which_a_repeat_could_not_be_avoided():
    pairing, history = run("swiss", Plan(names(12), FOUR, 1, rounds=2))  # 3 tables cannot part 4.
    assert pairing.note(history[:1]) is None
    assert "meet again in round 2" in pairing.note(history)


@pytest.mark.parametrize(("kind", "sides"), [("round-robin", TWO), ("gauntlet", FOUR)])
def test_a_long_schedule_comes_in_batches_that_add_up_to_it(kind, sides, monkeypatch):
    plan = Plan(names(18), sides, 1, challengers=names(1) if kind == "gauntlet" else ())
    whole = deals_of(run(kind, plan)[1])
    monkeypatch.setattr(round_robin, "MOST_DEALS", 100)
    assert deals_of(run(kind, plan)[1]) == whole
    assert make_format(kind, plan._replace(rounds=10**9)).next_batch([]) == whole[:100]


def test_a_game_with_one_side_makes_no_contest():
    with pytest.raises(InputError, match="two sides"):
        make_format("swiss", Plan(names(4), (0, 0), 1))


def test_knockout_follows_the_seeded_bracket():
    pairing, history = run("knockout", Plan(names(6), TWO, 1, seeding=names(6)))
    shown = [
        (t.stage, [int(n[1:]) for n in t.players], t.decided_by) for t in pairing.bracket(history)
    ]
    assert shown == [
        (1, [0], "bye"),
        (1, [1], "bye"),
        (1, [2, 5], "points"),
        (1, [3, 4], "points"),
        (2, [0, 3], "points"),
        (2, [1, 2], "points"),
        (3, [0, 1], "points"),
    ]
    assert list(pairing.places(history).values()) == [1, 2, 3, 3, 5, 5]
    assert list(pairing.places(history[:1]).values()) == [1, 1, 1, 1, 5, 5]


def test_an_upset_takes_over_the_favourites_path():
    seeding = ("b007", *names(7))
    _, history = run("knockout", Plan(names(8), TWO, 1, seeding=seeding))
    assert [deal.table for deal in history[1].deals] == [("b006", "b002"), ("b000", "b001")]


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("count", [6, 7, 15, 33])
def test_the_strongest_wins_a_knockout(seats, count):
    pairing, history = run("knockout", Plan(names(count), tuple(range(seats)), 3))
    assert pairing.places(history)["b000"] == 1


def test_a_knockout_with_partners_plays_all_three_partnerships():
    pairing, history = run("knockout", Plan(("b000", "b007", "b008", "b009"), PARTNERS, 3))
    assert len(deals_of(history)) == 3
    assert pairing.places(history) == {"b000": 1, "b007": 2, "b008": 2, "b009": 2}


@pytest.mark.parametrize(
    ("outcomes", "scores", "winner", "reason"),
    [
        (["draw", "loss"], (), "b001", "extra deals"),
        (["draw"] * 4, (1, 2), "b001", "score"),
        (["draw"] * 4, (), "b000", "seeding"),
        (["half lost to an error", "win"], (), "b000", "extra deals"),
    ],
)
def test_knockout_tie_breaks(outcomes, scores, winner, reason):
    pairing, history = make_format("knockout", Plan(names(2), TWO, 1, seeding=names(2))), []
    for outcome in outcomes:
        (deal,) = pairing.next_batch(history)
        ranks = {"draw": (1, 1), "win": (1, 2)}.get(outcome, (2, 1))
        played = [
            MatchRanks(deal.number, deal.table[::way], TWO, ranks[::way], scores[::way])
            for way in ((1,) if "error" in outcome else (1, -1))
        ]
        history.append(Batch([deal], played))
    assert pairing.next_batch(history) == []
    assert pairing.bracket(history)[-1][-2:] == ((winner,), reason)


def test_adaptive_spends_its_budget_where_the_order_is_in_doubt():
    def hopeless_last_four(seating, sides, rng):
        judge = stronger if max(seating) >= "b008" else by_chance
        return judge(seating, sides, rng)

    plan = Plan(names(12), TWO, 1, budget=601)
    _, history = run("adaptive", plan, hopeless_last_four)
    played = loads(deals_of(history))
    assert len(deals_of(history)) == 300
    assert 2 * played["b011"] < min(played[name] for name in names(8))

    grown = make_format("adaptive", plan._replace(entrants=names(13), budget=700))
    assert "b012" in grown.next_batch(history)[0].table


def test_adaptive_says_when_the_budget_leaves_some_out():
    assert "takes 10 matches" in make_format("adaptive", Plan(names(9), TWO, 1, budget=8)).note()
