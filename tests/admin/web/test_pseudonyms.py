"""What a reader who has the class list can learn from a site with pseudonyms."""

import csv
import json
import re
import zipfile
from contextlib import closing
from itertools import islice

import pytest

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import read_case
from referee.admin.contest.formats import Plan, make_format
from referee.admin.contest.store.results import Results
from referee.admin.match.match import Match
from referee.admin.match.settings import match_settings
from referee.admin.series.store.database import Database
from referee.admin.web.replay.free_text import HoldsFreeText
from referee.admin.web.replay.page import replay_data
from referee.admin.web.replay.privacy import Privacy
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.site import write_site
from referee.admin.web.report.watch import PageCache
from referee.engine.files.text import Source
from referee.engine.registry import find_game
from referee.proxy.players.player import ProxyPlayer
from referee.proxy.protocol.rules import CRASHED, TIMEOUT
from tests.admin.match.test_kinds import AUCTION, Bot, saying
from tests.admin.web.contests import played, playing
from tests.pages import everything_in, replay_in
from tests.players import local_log
from tests.support import ROOT

HIDDEN = Privacy({"p0": "amber-otter-10", "p1": "teal-wren-20"})
NAMES = ["ada", "bob", "cy", "di", "ed"]
RENAMED = ["wyn", "kit", "zoe", "al", "max"]  # Neither the same order nor a rotation of it.
# The two that crash are equal in all but their times.
BOTS = [
    {"greedy": True, "seed": 1},
    {"lapses": {2: CRASHED.broken("It exited.")}, "seconds": 0.1},
    {"lapses": {2: CRASHED.broken("It exited.")}, "seconds": 0.2},
    {"seed": 2},
    {"lapses": {4: b"<PASS/>\n"}, "seed": 3},
]


def key_of(folder, file="pseudonyms.csv"):
    return dict(csv.reader((folder / file).read_text("utf-8-sig").splitlines()[1:]))


def published(folder, names, most=None):
    """Each file of the site, with each pseudonym replaced by its owner's place in `names`."""
    write_site(folder, PageOptions(pseudonyms=True), lambda _: None, most)
    places = {pseudonym: f"bot{names.index(name)}" for name, pseudonym in key_of(folder).items()}
    pseudonym = re.compile(f"({'|'.join(places)})(-[0-9a-f]{{8}})?")
    files = {}
    for path in (folder / "report").rglob("*.html"):
        text = path.read_text()
        text = re.sub('<script id="replay-data".*', "", text) + json.dumps(replay_in(text))
        name, text = (
            pseudonym.sub(lambda found: places[found[1]], each)
            for each in (str(path.relative_to(folder)), text)
        )
        files[name] = text
    return files


@pytest.mark.parametrize(
    ("count", "keys"),
    [
        (5, {}),
        (3, {"game": "dilemma", "options": {"rounds": 3}, "rounds": 2}),
        (3, {"game": "2048", "options": {}, "rounds": 2}),
        (4, {"format": "gauntlet"}),
        (4, {"format": "swiss"}),
        (5, {"format": "knockout"}),
    ],
    ids=["round-robin", "by score", "solo", "gauntlet", "swiss", "knockout"],
)
def test_names_that_sort_otherwise_give_the_same_site(tmp_path, count, keys):
    sites = []
    for names in (NAMES[:count], RENAMED[:count]):
        listed = {"gauntlet": {"challengers": names[:2]}, None: {}}
        own = keys | listed.get(keys.get("format"), {"seeding": names})
        bots = dict(zip(names, BOTS, strict=False))
        if keys.get("game") == "2048":
            bots[names[0]] = {"lapses": {9: b"<RESIGN/>\n"}}
        sites.append(published(played(tmp_path / names[0], bots, **own), names))
    assert any("matches/" in name for name in sites[0])
    assert sites[0] == sites[1]


def rename(folder, names):
    with Database(folder, "contest", write=True) as database, database.transaction() as sql:
        for old, new in names.items():
            for table in ("entrants", "seats"):
                sql.execute(f"UPDATE {table} SET name = ? WHERE name = ?", (new, old))
            for table, column in (("deals", "players"), ("matches", "result"), ("facts", "value")):
                query = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
                sql.execute(query, (json.dumps(old), json.dumps(new)))


@pytest.mark.parametrize("name", ["round-robin", "gauntlet", "swiss", "knockout", "adaptive"])
def test_renaming_in_a_contest_that_the_release_stored_changes_nothing(tmp_path, name):
    sites = []
    for copy in (tmp_path / "one", tmp_path / "two"):
        with zipfile.ZipFile(ROOT / f"tests/fixtures/release-1/stored/{name}.zip") as archive:
            archive.extractall(copy)
        folder = next(copy.rglob("results.db")).parent
        with Results(folder) as results:
            names = [entrant.name for entrant in results.entrants()]
        if sites:
            new = [f"student{-at % 10}" for at in range(1, len(names) + 1)]
            rename(folder, dict(zip(names, new, strict=True)))
            names = new
        sites.append(published(folder, names, most=0))
    assert sites[0] == sites[1]


def test_a_seating_in_the_order_of_the_names_is_not_shown(tmp_path):
    bots, said = dict(zip(NAMES[:3], BOTS[::2], strict=True)), []
    written = write_site(
        played(tmp_path / "out", bots, seats=3), PageOptions(pseudonyms=True), said.append
    )
    assert not written.replays and "the seating follows the real names" in said[0]
    page = next((tmp_path / "out/report/bots").glob(f"{key_of(tmp_path / 'out')['ada']}*"))
    against = re.findall(r'<td class="name">(.*, .*)', page.read_text())
    assert len(against) == 3 and len({re.sub("<span.*?span>| ", "", a) for a in against}) == 1
    by_lot = played(tmp_path / "lot", bots, seats=3, by_lot=True)
    assert len(write_site(by_lot, PageOptions(pseudonyms=True), pytest.fail).replays) == 3


def test_a_round_that_is_cut_short_does_not_show_who_has_met(tmp_path):
    with closing(playing(tmp_path / "out", dict(zip(NAMES, BOTS, strict=True)))) as matches:
        assert len(list(islice(matches, 6))) == 6
    site = published(tmp_path / "out", NAMES)
    assert not any("matches/" in name or 'id="cross"' in text for name, text in site.items())
    for at in range(len(NAMES)):
        assert set(re.findall(r"bot\d", site[f"report/bots/bot{at}.html"])) == {f"bot{at}"}


@pytest.mark.parametrize("sides", [(0, 1), (0, 1, 2), (0, 1, 0, 1)])
def test_a_schedule_by_lot_has_the_same_tables_in_an_order_of_its_own(sides):
    def deals(seed, by_lot):
        plan = Plan(tuple(NAMES), sides, seed, by_lot=by_lot)
        return tuple(make_format("round-robin", plan).next_batch([]))

    assert len({deals(seed, False) for seed in range(8)}) == 1
    assert len({deals(seed, True) for seed in range(8)}) > 6
    assert sorted(d.key for d in deals(1, True)) == sorted(d.key for d in deals(1, False))


def test_a_watched_match_keeps_its_number_and_a_key_gives_the_stores(tmp_path):
    folder, numbers = tmp_path / "out", {}
    cache = PageCache(folder, PageOptions(pseudonyms=True), lambda _: None)
    for _ in playing(folder, dict(zip(NAMES, BOTS[:3], strict=False)), by_lot=True):
        now = cache.pages(at_once=True).overview.numbers
        assert numbers.items() <= now.items()
        numbers = now
    assert sorted(numbers.values()) == [1, 2, 3, 4, 5, 6]
    write_site(folder, PageOptions(pseudonyms=True), pytest.fail)
    pseudonyms = key_of(folder)
    with Results(folder) as results:
        for shown, stored in key_of(folder, "match-numbers.csv").items():
            players = replay_in((folder / f"report/matches/{shown}.html").read_text())["players"]
            real = results.match(int(stored)).result.players
            assert [p["name"] for p in players] == [pseudonyms[p.name] for p in real]


def test_a_withdrawn_bot_is_nowhere_in_the_site(tmp_path):
    folder = played(tmp_path / "out", dict(zip(["ada", "lovelace", "cy"], BOTS, strict=False)))
    with Database(folder, "contest", write=True) as database, database.transaction() as sql:
        sql.execute("UPDATE deals SET superseded = 1 WHERE players LIKE '%lovelace%'")
        database.set_facts(about={"withdrawn": ["lovelace"]})
    assert sorted(write_site(folder, PageOptions(pseudonyms=True), pytest.fail).replays) == [1, 2]
    assert "lovelace" not in everything_in(folder / "report")


DRAW = b"<TURN-GET-A-CARD-FROM-DECK by='Quintero'><!-- Quintero --></TURN-GET-A-CARD-FROM-DECK>\n"


@pytest.mark.parametrize(
    ("game", "lapses", "shown", "has_case"),
    [
        ("chess", {2: b"by Quintero\n"}, "", True),
        ("chess", {2: b"\xffQuintero\n"}, "", True),
        ("chess", {2: b"<Quintero/>\n"}, "", True),
        ("chess", {2: b"<MOVE text='Quintero'/>\n"}, "", False),
        ("chess", {2: b"<MOVE text='Q.u.i.n.t.e.r.o'/>\n"}, "", False),
        ("chess", {2: b"<MOVE text='e2e4'><Quintero/></MOVE>\n"}, "", False),
        ("chess", {2: b"<MOVE text='e2e5' by='Quintero'/>\n"}, '<MOVE text="e2e5"/>', True),
        ("chess", {2: b"<REGISTER name='Qu&#105;ntero'/>\n"}, "<REGISTER/>", True),
        ("chess", {2: CRASHED.broken("quintero.py failed.\nQuintero")}, "", True),
        ("chess", {2: TIMEOUT.broken("Only 'Quintero' came.", b"<Quintero")}, "", True),
        ("squadron", {2: b"<TURN-GET-CARDS-FROM-STACK no='Quintero'/>\n"}, "", False),
        ("squadron", {2: DRAW, 3: b"<RET><AIRCRAFT name='Quintero' tag='1'/></RET>\n"}, "", False),
        ("squadron", {2: DRAW, 3: b"<RET><VICTORY/><LIST/></RET>\n"}, "<RET><VICTORY/>", True),
    ],
)
def test_a_foul_shows_only_the_games_own_words(game, lapses, shown, has_case):
    foul = replay_data(local_log(game, [{"lapses": lapses}, {}]), HIDDEN)["frames"][-1]["foul"]
    assert "ntero" not in json.dumps(foul).replace(".", "") and "base64" not in json.dumps(foul)
    assert foul["evidence"].startswith(shown) and bool(foul["message"]) == bool(shown)
    assert bool(foul["case"]) == has_case
    if has_case:
        assert judge_script(read_case(Source("case", foul["case"]))).status == "pass"


def test_free_moves_are_replayed_only_while_they_keep_to_the_games_words():
    def auction(*said):
        game = find_game(AUCTION)
        bots = Bot(game, 0, [], **saying(*said)), Bot(game, 1, [])
        players = [ProxyPlayer(f"p{seat}", bot) for seat, bot in enumerate(bots)]
        return Match(match_settings(game, 2), players, 987654321).run()

    data = replay_data(auction('{"bid": 0}', b"oops\n"), HIDDEN)
    assert "987654321" not in json.dumps(data) and data["frames"][1]["step"]
    wordy = auction('{"bid": 0, "by": "Quintero"}')
    with pytest.raises(HoldsFreeText):
        replay_data(wordy, HIDDEN)
    assert "Quintero" in json.dumps(replay_data(wordy, Privacy(HIDDEN.pseudonyms, stderr=True)))


def test_words_that_are_asked_for_still_lose_the_names_that_we_know():
    lapses = {0: b"<REGISTER name='Jos&#233;'/>\n", 2: "José Quintero says hello\n".encode()}
    privacy = Privacy(HIDDEN.pseudonyms, stderr=True, authors={"p0": ["Quintero"]})
    foul = replay_data(local_log("chess", [{"lapses": lapses}, {}]), privacy)["frames"][-1]["foul"]
    assert foul["evidence"] == "amber-otter-10 amber-otter-10 says hello"
