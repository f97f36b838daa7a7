"""What pages read of a ladder's matches, and what that costs."""

from referee.admin.contest.ladder.store.records import Seat
from referee.admin.contest.store.records import Archive
from referee.admin.match.result import PlayerResult, Result
from referee.admin.series.fixtures import Finished


def finished(versions):
    players = [PlayerResult(v.name, 1, 0, "draw", side=at) for at, v in enumerate(versions)]
    return Finished(Result("othello", 1, 0, players), "none", 0, Archive([], b""))


def play(store, versions, purpose="ranked", cause=None, rotations=2):
    deal = store.deals.add_deal(purpose, versions, cause)
    for rotation, seated in enumerate([versions, versions[::-1]][:rotations]):
        store.deals.add_match(deal, rotation, seated, finished(seated))
    return deal


def test_pages_of_matches_leave_out_a_deal_that_is_still_being_played(term):
    store = term.open()
    red, blue, di, red_2 = (term.upload(each, "accepted") for each in ("Ann", "Cy", "Di", "Bo"))
    play(store, [red, blue]), play(store, [blue, di]), play(store, [red_2, di], "challenge", 7)
    secret = play(store, [red_2, blue], rotations=1)

    def page(**filters):
        return [found.match.id for found in store.matches.page(**filters)]

    assert page() == [6, 5, 4, 3, 2, 1]
    assert (page(team=red.team, count=3), page(team=red.team, before=2)) == ([6, 5, 2], [1])
    assert page(version=red.id) == page(team=red.team, purpose="ranked") == [2, 1]
    assert page(purpose="challenge", cause=7) == [6, 5]
    assert page(purpose="challenge", cause=7, team=blue.team) == page(before=10**30, team=0) == []
    assert store.matches.get(6).seats == [Seat(di.team, di.id, 1), Seat(red.team, red_2.id, 2)]
    assert (store.matches.get(secret), store.matches.log(secret)) == (None, None)


def test_no_query_of_a_page_does_more_work_with_ten_times_the_matches(term):
    store = term.open()
    red, blue, di = (term.upload(each, "accepted") for each in ("Ann", "Cy", "Di"))
    play(store, [di, red], "challenge", 1), play(store, [di, red])  # Soon far back.
    queries = {
        "all": store.matches.page,
        "a busy team's": lambda: store.matches.page(red.team),
        "an idle team's": lambda: store.matches.page(di.team),
        "a version's": lambda: store.matches.page(version=di.id),
        "old ones": lambda: store.matches.page(blue.team, before=40),
        "of a kind that is rare": lambda: store.matches.page(red.team, purpose="challenge"),
        "a challenge's": lambda: store.matches.page(purpose="challenge", cause=1),
        "the table": store.table.rows,
        "the teams": store.teams.overview,
        "the queue": store.uploads.waiting,
    }

    def steps(query):
        """Those of SQLite's virtual machine, which do not depend on the host."""
        taken = []
        store.database.sql.set_progress_handler(lambda: taken.append(1), 1)
        query()
        store.database.sql.set_progress_handler(None, 1)
        return len(taken)

    costs = []
    for deals in 50, 450:
        with store.database.writing():
            for _ in range(deals):
                play(store, [red, blue])
        costs.append({name: steps(query) for name, query in queries.items()})
    few, many = costs
    assert {name: cost for name, cost in many.items() if not 0 < cost <= 1.2 * few[name]} == {}
