import re
from collections import Counter
from contextlib import closing
from itertools import islice

import lxml.html
import pytest

from referee.admin.contest.store.results import Results
from referee.admin.series.store.database import Database
from referee.admin.web.report.pages import PageOptions, Pages
from referee.admin.web.report.watch import PageCache, watch_app
from tests.admin.web.contests import playing

FOULER = {"lapses": {2: b"<PASS/>\n"}}
BOTS = {f"b{at}": FOULER if at % 3 == 1 else {"greedy": at < 4, "seed": at} for at in range(7)}


def ties_in(html):
    """Of each table: the points by name, who is through, and the matches that it links to."""
    for tie in lxml.html.fromstring(html).find_class("tie"):
        lines = {line[0].text_content(): line for line in tie.find_class("spread")}
        if "bye" not in tie.text_content():
            points = {name: float(line[1].text.replace("–", "0")) for name, line in lines.items()}
            through = {name for name, line in lines.items() if "through" in line.classes}
            yield points, through, [int(link.text) for link in tie.find_class("replay")]


@pytest.mark.parametrize("seats", [2, 3])
def test_the_live_bracket_equals_the_store_after_every_match(tmp_path, seats):
    folder, decided = tmp_path / "out", []
    cache = PageCache(folder, PageOptions(), lambda _: None)
    for _ in playing(folder, BOTS, format="knockout", seats=seats):
        ties = list(ties_in(cache.pages(at_once=True).top("table.html")))
        with Results(folder) as results:
            matches = [match.ranks() for match in results.played()]
            public, standings = list(results.matches()), results.standings()
        for points, _, links in ties:
            won = Counter()
            for match in (match for match in matches if set(match.names) == points.keys()):
                won.update({name: match.share(seat) for seat, name in enumerate(match.names)})
            assert points == {name: won[name] for name in points}
            here = (m for m in public if {p.name for p in m.result.players} == points.keys())
            assert links == [match.id for match in here]
        out = {name for points, through, _ in ties if through for name in points.keys() - through}
        assert out == {row.name for row in standings if row.rank > 1}
        decided.append([through for _, through, _ in ties if through])
    assert {len(each) for each in decided} == set(range(len(ties) + 1))  # One at a time.
    final = cache.pages(at_once=True).top("table.html")
    assert list(ties_in(final)) == ties and all(each in decided[-1] for d in decided for each in d)
    assert re.search(f"Champion.*>{standings[0].name}<", final) and "Finished" in final


def test_a_knockout_that_was_stopped_says_so(tmp_path):
    folder = tmp_path / "out"
    with closing(playing(folder, BOTS, format="knockout")) as matches:
        assert len(list(islice(matches, 3))) == 3
        running = Pages(folder, PageOptions()).top("table.html")
        assert all(word in running for word in ("Running", "in play", "to come"))
    stopped = Pages(folder, PageOptions()).top("table.html")
    assert all(words in stopped for words in ("was stopped", "not finished", "not played"))
    assert "in play" not in stopped
    with Database(folder, "contest", write=True) as database:
        database.set_facts(finished=True)
    pages = Pages(folder, PageOptions())
    assert "The budget ran out" in pages.top("table.html") and "Stopped" in pages.top("index.html")


def test_watch_waits_for_a_contest_that_has_not_begun(tmp_path):
    folder, said = tmp_path / "out", []
    client = watch_app(PageCache(folder, PageOptions(), said.append)).test_client()
    assert said == [f"Waiting for a contest to begin in {folder}"]
    assert "Waiting for the contest" in client.get("/").text
    with Database(folder, "contest", write=True):
        assert "data-live" in client.get("/").text and "Waiting" in client.get("/").text
    with closing(playing(folder, BOTS)) as matches:
        next(matches)
        assert "Running" in client.get("/").text
