import csv
import re
import shutil

import lxml.html
import pytest

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import load_case
from referee.admin.series.store.database import Database
from referee.admin.web.replay.privacy import make_pseudonyms
from referee.admin.web.report import selection
from referee.admin.web.report.overview import Overview
from referee.admin.web.report.pages import PageOptions, Pages
from referee.admin.web.report.site import has_pseudonyms, write_site
from referee.admin.web.report.watch import PageCache, watch_app
from referee.admin.web.server import serving
from referee.engine.files.errors import InputError
from referee.proxy.protocol.rules import CRASHED, DID_NOT_START
from tests.admin.web.contests import played
from tests.pages import MASTER_SEED, everything_in, fetch, open_contest, replay_in, stored_contest
from tests.support import referee

STDERR = "private-traceback"
CLASS = {
    "lovelace": {"greedy": True, "seconds": 0.25},
    "hopper": {"lapses": {0: b'<REGISTER name="Grace B."/>\n', 2: b"Grace B. is HopperBot\n"}},
    "turing": {"lapses": {0: b"\xff<REGISTER name='Alan M' token='t0ps3cret'>\n"}},
    "knuth": {"lapses": {2: b'<REGISTER name="Donald" token="t0ps3cret"/>\n'}},
    "liskov": {"lapses": {2: CRASHED.broken(f"It exited.\n{STDERR} in /home/liskov/bot.py")}},
    "dijkstra": {"lapses": {0: DID_NOT_START.broken("edsger_hw3.c does not compile.")}},
}
GIVEAWAYS = [*CLASS, "grace", "alan m", "donald", "edsger"]


@pytest.fixture
def contest(shared, tmp_path):
    stored = shared("class", lambda folder: stored_contest(folder / "out", CLASS, STDERR))
    return shutil.copytree(stored / "out", tmp_path / "out")


def write(folder, most=None, wanted=(), **options):
    return write_site(folder, PageOptions(**options), pytest.fail, most, wanted)


def fouls_in(site):
    replays = [replay_in(page.read_text()) for page in site.glob("matches/*.html")]
    return [frame["foul"] for replay in replays for frame in replay["frames"] if "foul" in frame]


def test_no_seed_token_or_stderr_is_published_and_stderr_comes_when_asked(contest):
    write(contest)
    published = everything_in(contest / "report")
    assert all(word in published.lower() for word in GIVEAWAYS)
    assert [s for s in (str(MASTER_SEED), STDERR, "t0ps3cret") if s in published] == []
    write(contest, stderr=True)
    crash = next(foul for foul in fouls_in(contest / "report") if foul["rule"] == "crashed")
    assert STDERR in crash["message"]
    assert (
        replay_in((contest / "report/matches/1.html").read_text())["players"][0]["stderr"] == STDERR
    )


@pytest.mark.parametrize("stderr", [False, True])
def test_pseudonyms_leave_no_name_even_from_an_earlier_site(contest, tmp_path, stderr):
    write(contest)
    written = write(contest, pseudonyms=True, stderr=stderr)
    published = everything_in(contest / "report").lower()
    cases = {foul["case"] for foul in fouls_in(contest / "report")}
    for case in cases:
        (tmp_path / "case.xml").write_text(case)
        loaded = load_case(tmp_path / "case.xml")
        assert judge_script(loaded).status == "pass", case
        published += repr(loaded.script).lower()  # Which has any base64 decoded.
    assert "<register" in published
    assert [word for word in GIVEAWAYS if word in published] == []
    assert "deal seed" not in published
    key = dict(csv.reader(written.key.read_text("utf-8-sig").splitlines()[1:]))
    assert key.keys() == CLASS.keys() and all(each in published for each in key.values())
    assert has_pseudonyms(contest) and written.key.parent == contest


def test_a_pseudonym_spares_the_cards_that_share_a_bots_name(tmp_path):
    bots = {"mitsubishi": {"lapses": {2: b"mitsubishi here\n"}}, "a": {}, "b": {}, "c": {}}
    write(stored_contest(tmp_path / "out", bots), pseudonyms=True)
    cases = "".join(foul["case"] for foul in fouls_in(tmp_path / "out/report"))
    assert 'NAME="Mitsubishi 9' in cases and "mitsubishi" not in cases


def test_pseudonyms_are_distinct_and_depend_on_the_key_alone():
    names = [f"bot{number}" for number in range(2000)]
    given = make_pseudonyms(names, 5)
    assert len(set(given.values())) == 2000
    assert given == make_pseudonyms(reversed(names), 5) != make_pseudonyms(names, 6)


def test_a_capped_site_has_each_kind_of_foul_first_and_no_dead_link(contest):
    offences = {
        (o.bot.name, o.rule) for o in Overview(contest, pseudonyms=False, stderr=False).offences
    }
    write(contest)
    written = write(contest, most=len(offences), wanted=[30])
    site = contest / "report"
    assert {int(page.stem) for page in site.glob("matches/*")} == set(written.replays)
    assert 30 in written.replays and len(written.replays) <= len(offences) + 1 < written.matches
    assert {foul["rule"] for foul in fouls_in(site)} == {rule for _, rule in offences}
    for page in site.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!data:)([^"#]+)', page.read_text()):
            assert (page.parent / link).is_file(), (page, link)


def test_long_matches_get_fewer_replays_unless_a_number_is_given(tmp_path, monkeypatch):
    folder = stored_contest(tmp_path / "out", {"a": {}, "b": {}, "c": {}})
    monkeypatch.setattr(selection, "DEFAULT_TURNS", 25)
    assert len(write(folder).replays) == 4
    assert len(write(folder, most=5).replays) == 5


def test_every_bot_has_a_replay_of_a_loss_whatever_our_caps(tmp_path, monkeypatch):
    bots = {f"b{at}": {"seed": at, "greedy": at < 2} for at in range(6)} | {"x": CLASS["knuth"]}
    folder = stored_contest(tmp_path / "out", bots)
    monkeypatch.setattr(selection, "DEFAULT_TURNS", 1)
    monkeypatch.setattr(selection, "DEFAULT_REPLAYS", 1)
    replays = write(folder).replays
    rows = Overview(folder, pseudonyms=False, stderr=False).rows.values()
    losses = [(row.id, s.bot.name) for row in rows for s in row.seats if s.outcome == "defeat"]
    losers = {name for _, name in losses}
    assert {name for match, name in losses if match in replays} == losers and len(losers) > 4
    assert len(replays) <= len(bots)


def test_the_end_of_a_run_bounds_replays_by_the_length_of_the_contest(tmp_path, monkeypatch):
    bots = {f"b{at}": {"seed": at, "greedy": at < 2} for at in range(6)} | {"x": CLASS["knuth"]}
    folder = stored_contest(tmp_path / "out", bots)

    def after(seconds):
        shutil.rmtree(folder / "report", ignore_errors=True)  # Or its replays would stay.
        with Database(folder, "contest", write=True) as database:
            database.set_facts(seconds=seconds)
        written = write_site(folder, PageOptions(), pytest.fail, quick=True)
        assert len(list(folder.glob("report/matches/*"))) + written.skipped == 42
        return set(written.replays)

    assert len(after(0)) == 42  # Its turns are few.
    monkeypatch.setattr(selection, "_FEW_TURNS", 100)
    least, some, every = map(after, (0, 8, 3600))
    assert least < some < every == set(write(folder).replays)
    monkeypatch.setattr(selection, "DEFAULT_REPLAYS", 0)
    assert least == set(write(folder).replays)  # A loss for each bot.
    monkeypatch.undo()
    monkeypatch.setattr(selection, "_FEW_TURNS", 100)
    monkeypatch.setattr(selection, "_FEW_MATCHES", 42)
    assert after(0) == every


def test_each_foul_has_a_link_or_is_counted(contest):
    for most in (None, 8):
        write(contest, most)
        rows = lxml.html.parse(contest / "report/fouls.html").xpath("//tr[td]")
        for row in rows:
            others = sum(
                int(re.search(r"\d+", each.text)[0]) for each in row.find_class("unlinked")
            )
            assert len(row.find_class("replay")) + others == int(row[1].text)
        assert max(int(row[1].text) for row in rows) > 4


def test_a_bots_page_gives_places_at_a_table_of_many(tmp_path):
    bots = {"ada": {"greedy": True}, "bob": {}, "cy": CLASS["knuth"], "di": {"seed": 5}}
    pages = Pages(played(tmp_path / "out", bots, seats=4), PageOptions())
    for bot in pages.overview.bots:
        shown = [each.text for each in lxml.html.fromstring(pages.bot(bot)).find_class("place")]
        places = [("1st", "2nd", "3rd", "4th")[own.rank - 1] for _, own in bot.matches]
        assert shown == [f"{place} of 4" for place in places]
    assert bot.name == "cy" and shown == ["4th of 4"] * 4


def test_the_cross_table_counts_from_the_rows_side(contest):
    entries = {e.name: e for e in Overview(contest, pseudonyms=False, stderr=False).bots}
    assert entries["lovelace"].records[entries["hopper"]] == [2, 0, 0]
    assert entries["hopper"].records[entries["lovelace"]] == [0, 0, 2]
    assert entries["turing"].records[entries["dijkstra"]] == [0, 2, 0]


def test_files_of_the_users_own_are_kept(contest):
    (mine := contest / "report/bots/notes.html").parent.mkdir(parents=True)
    mine.write_text("mine")
    write(contest)
    assert mine.read_text() == "mine"
    (contest / "report/index.html").write_text("mine too")
    with pytest.raises(InputError, match="will not replace"):
        write(contest)


def test_a_damaged_log_costs_only_its_replay(contest):
    with Database(contest, "contest", write=True) as database, database.transaction() as sql:
        sql.execute("UPDATE logs SET xml = x'00' WHERE match = 3")
    warnings = []
    written = write_site(contest, PageOptions(), warnings.append)
    assert len(written.replays) == 29 and "match 3 has no replay" in warnings[0]


def test_watch_gives_out_the_reports_own_pages_and_nothing_else(tmp_path):
    folder = tmp_path / "out"
    with (
        open_contest(folder, CLASS, STDERR) as play,
        serving(watch_app(PageCache(folder, PageOptions(), pytest.fail))) as address,
    ):
        assert "None has finished yet" in fetch(f"{address}/")[1]
        play("lovelace", "liskov")
        play("lovelace", "hopper", rotations=1)
        assert STDERR not in str(replay_in(fetch(f"{address}/matches/2.html")[1])["frames"])
        assert fetch(f"{address}/assets/site.css")[0] == 200
        for path in (
            "matches/3.html",  # Its deal has a rotation to come.
            f"matches/{10**30}.html",
            "results.db",
            "base.html",
            "bots/nobody.html",
            "assets/../server.py",
            "assets/..%2Fserver.py",
            "../out.yml",
        ):
            assert fetch(f"{address}/{path}")[0] == 404, path
        lost = (
            watch_app(PageCache(folder, PageOptions(), pytest.fail))
            .test_client()
            .get("/matches/3.html")
        )
        assert "Back to the standings" in lost.text
        assert fetch(f"{address}/", Host="elsewhere.example")[0] == 403
        with pytest.raises(InputError, match="choose another"):
            serving(None, int(address.rpartition(":")[2])).__enter__()


def test_a_run_ends_with_its_report_and_keeps_to_pseudonyms(tmp_path):
    file, out = tmp_path / "contest.yml", tmp_path / "out"
    file.write_text("game: squadron\nplayers: {zelda: builtin:random, yorick: builtin:cheater}\n")
    assert f"Report: {out}/report/index.html" in referee("run", file, "--out", out, "-j1").stdout
    assert "yorick" in everything_in(out / "report")
    said = referee("report", out, "--pseudonyms", "--replays", 0, "--match", 2).stdout
    assert "1 of 2 matches" in said and "matches/2.html" in said and "pseudonyms.csv" in said
    referee("run", file, "--out", out, "-j1")
    assert "yorick" not in everything_in(out / "report")
    assert "no match 9" in referee("report", out, "--match", 9, status=2).stderr
    assert "no results here" in referee("report", tmp_path, status=2).stderr


def test_the_latest_matches_pair_partners(tmp_path):
    pages = Pages(stored_contest(tmp_path / "out", {"ada": {}, "bob": {}}), PageOptions())
    row = pages.overview.latest[0]
    partners = [seat._replace(side=0, rank=1) for seat in row.seats]
    pages.overview.latest = [row._replace(seats=partners)]
    assert "&amp;" in pages.top("index.html") and "level with" not in pages.top("index.html")
