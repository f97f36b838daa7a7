"""Signing in, and what the site does with uploads and the staff's acts. No match is played."""

import io
import logging
import socket
from zipfile import ZipFile

import pytest

from referee.admin.contest.ladder.activity import Activity, Work
from referee.admin.contest.ladder.store.limits import PER_MINUTE
from referee.admin.web.server import HOST
from tests.admin.web.ladder.sites import GAME, running

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
LIMITS = f"{GAME}uploads: {{per-day: 2, max-size: 1M}}\nfreeze: 2999-01-01\ntimezone: Asia/Tokyo"


@pytest.fixture
def site(tmp_path):
    with running(tmp_path, LIMITS) as site:
        yield site


def versions(site, name="Ada"):
    return site.store.uploads.of_team(site.account(name).team)


def first_answer(site, path, length, **headers):
    """To the headers alone: the body is never sent."""
    lines = [f"POST {path} HTTP/1.1", f"Host: {HOST}", f"Content-Length: {length}"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    with socket.create_connection((HOST, site.port), timeout=60) as connection:
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        return int(connection.makefile().readline().split()[1])


def test_a_link_is_exchanged_for_a_cookie_any_number_of_times(site):
    path = site.link("Ada").removeprefix(site.url)
    assert site.visitor().ask("HEAD", path).status == 303  # As a mail scanner does.
    for visitor in (site.visitor(), site.visitor()):
        reply = visitor.get(path)
        assert (reply.headers["Location"], reply.headers["Referrer-Policy"]) == ("/", "no-referrer")
        (cookie,) = visitor.cookies.values()
        assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "Lax", "")
        page = visitor.get("/")
        assert "Aardvarks" in page.text and path[-32:] not in page.text
    for wrong in (path[:-1], path + "0", "/in/%00", "/in/%ff"):
        assert site.visitor().get(wrong).status == 401


def test_a_replaced_link_ends_its_cookies_and_no_others(site):
    ada, abe, staff, old = *map(site.visitor, ("Ada", "Abe", "staff")), site.link("Ada")
    page = staff.post(f"/staff/people/{site.account('Ada').id}/link")
    assert page.find("//*[@id='link']/text()") == [site.link("Ada")] != [old]
    assert [ada.get(path).status for path in ("/", "/api/me", old[len(site.url) :])] == [401] * 3
    assert abe.get("/").status == site.visitor("Ada").get("/").status == 200
    other = site.visitor("staff")
    staff.post(f"/staff/people/{site.account('staff').id}/link")
    assert (staff.get("/staff").status, other.get("/staff").status) == (200, 401)


def test_another_site_cannot_sign_a_student_in_as_a_rival(site):
    ada = site.visitor("Ada")
    reply = ada.get(site.link("Bea").removeprefix(site.url), Sec_Fetch_Site="cross-site")
    assert "This link belongs to Bea" in ada.get(reply.headers["Location"]).find("string(//h1)")
    assert "Aardvarks" in ada.get("/").text
    ada.post("/switch")
    assert "Buzzards" in ada.get("/").text
    ada.post("/out")
    assert ada.get("/").status == 401


def test_two_ladders_on_one_host_share_a_browser(site, tmp_path_factory):
    with running(tmp_path_factory.mktemp("second")) as second:
        ada, bea = site.visitor("Ada"), second.visitor()
        bea.cookies = ada.cookies
        assert bea.get("/").status == 401
        bea.get(second.link("Bea").removeprefix(second.url))
        assert "Aardvarks" in ada.get("/").text and "Buzzards" in bea.get("/").text


def test_behind_a_proxy_the_url_gives_the_scheme_and_the_prefix(tmp_path):
    with running(tmp_path, url="https://courses.example/cs101") as site:
        ada = site.visitor("Ada")
        (cookie,) = ada.cookies.values()
        assert (cookie["secure"], cookie["path"]) == (True, "/cs101")
        page = ada.get("", Host="courses.example", X_Forwarded_Host="elsewhere.example")
        addresses = page.find("//@href[not(starts-with(., 'data:'))] | //@src | //@action")
        assert len(addresses) > 8 and all(each.startswith("/cs101/") for each in addresses)
        assert ada.upload({"bot.py": "1"}).headers["Location"].startswith("/cs101/teams/")
        assert ada.get("/", Host="elsewhere.example").status == 403
        ada.prefix = ""  # The proxy may strip it.
        assert "Aardvarks" in ada.get("/").text


def test_a_route_that_names_no_audience_is_open_to_nobody(site):
    site.app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    statuses = [site.visitor(name).get("/forgotten").status for name in (None, "Ada", "staff")]
    assert statuses == [401, 403, 403]


def test_a_failure_is_explained_and_no_link_is_logged(site, caplog):
    link, ada = site.link("Ada"), site.visitor("Ada")
    logging.getLogger("waitress").error("Exception while serving %s", link)
    with site.store.database.writing() as sql:
        sql.execute("ALTER TABLE people RENAME TO lost")
    reply = ada.get(link.removeprefix(site.url))
    assert reply.status == 500 and "no fault of yours" in reply.text and "people" not in reply.text
    assert "GET /in/<token>" in site.notices[0] and "while serving" in caplog.text
    assert link[-32:] not in caplog.text + site.notices[0]


def test_files_and_folders_are_stored_as_they_came_and_download_safely(site):
    files = {"bot/bot.py": "1", "bot/é.txt": "2", "../../up.py": "3", "/etc/root": "4"}
    page = site.visitor("Ada").upload(files | {"bot/.git/HEAD": ""}).headers["Location"]
    assert site.store.uploads.files(versions(site)[0].id).keys() == files.keys()
    assert "is next in line" in site.visitor("Abe").get(page).text
    with ZipFile(io.BytesIO(site.visitor("staff").get(f"{page}/files").data)) as archive:
        assert set(archive.namelist()) == {"bot/bot.py", "bot/é.txt", "up.py", "etc/root"}


def test_what_cannot_be_taken_is_refused_from_its_headers(site):
    ada, staff = site.visitor("Ada"), site.visitor("staff")
    cookie = {"Cookie": ada.cookie_header()}
    assert first_answer(site, "/upload", 10**6) == 401
    assert first_answer(site, "/upload", 10**6, Cookie=staff.cookie_header()) == 403
    assert first_answer(site, "/active", 10**6, **cookie, **FORM) == 413
    assert first_answer(site, "/upload", 10**12, **cookie) == 413
    assert first_answer(site, "/upload", 10**7, Expect="100-continue", **cookie) == 413
    assert first_answer(site, "/upload", 10**6, Expect="100-continue", **cookie) == 100
    assert first_answer(site, "/api/uploads?name=a&key=k", 2**20 + 1, **ada.headers) == 413
    assert [ada.upload({"bot.py": text}).status for text in "12"] == [303, 303]
    assert first_answer(site, "/upload", 10**6, **cookie) == 429


def test_a_client_that_sends_all_of_a_refused_upload_still_reads_why(site):
    ada = site.visitor("Ada")
    for size in (2**20 + 1, 2**25):
        reply = ada.upload({"bot.py": "#" * size}, Connection="close")
        assert reply.status == 413 and "limit of 1 MiB" in reply.find("string(//*[@id='advice'])")
    reply = ada.upload({f"{number}.py": "" for number in range(1100)})
    assert reply.status == 413 and "1,000 files" in reply.text
    assert versions(site) == []
    assert ada.upload({"bot.py": "#" * 2**20}).status == 303


def test_an_upload_that_cannot_be_spooled_is_explained_and_costs_nothing(site, monkeypatch):
    ada = site.visitor("Ada")
    with monkeypatch.context() as patch:
        patch.setattr("tempfile.tempdir", str(site.store.database.folder / "gone"))
        reply = ada.upload({"bot.py": "#" * 2**20})
    assert reply.status == 503 and "costs no quota" in reply.text and len(site.notices) == 1
    assert versions(site) == []


def test_a_waiting_upload_is_told_its_place_and_our_failures(site):
    ada = site.visitor("Ada")
    page = ada.upload({"bot.py": "1"}).headers["Location"]
    own = Work("build", (), versions(site)[0].id)
    others = [Work("trial", (), number) for number in range(100, 140)] * 2  # Two seats each.
    for activity, text, refresh in [
        (Activity(waiting=[*others, own]), "waits behind 40 uploads", "10"),
        (Activity(waiting=[own._replace(retry_at=1)]), "will try again", "10"),
        (Activity(running=[own]), "being built", "1"),
    ]:
        site.activity = lambda activity=activity: activity
        reply = ada.get(page)
        assert text in reply.text and reply.find("//@data-live") == [refresh]


def test_the_table_has_every_team_and_the_staff_see_whose_matches_we_fail(site):
    ada, store = site.visitor("Ada"), site.store
    ada.upload({"bot.py": "1"})
    store.uploads.judge((version := versions(site)[0]).id, "accepted", "It works.")
    rows = ada.get("/standings").find("//tr[contains(., 'no bot')]/th/bdi/text()")
    assert rows == ["Buzzards", "Coyotes"]
    store.troubles.void([version.id], "<i>a fault</i> in the game")
    failing = site.visitor("staff").get("/staff?show=failing").find("string(//*[@id='teams'])")
    assert "1 ranked match got no result: <i>a fault</i> in the game" in failing


def test_uploads_past_the_rate_are_told_when_to_retry(tmp_path):
    with running(tmp_path, f"{GAME}uploads: {{per-day: 100}}") as site:
        ada = site.visitor("Ada")
        replies = [ada.ask("POST", "/api/uploads?name=a", str(n)) for n in range(PER_MINUTE + 1)]
    assert [reply.status for reply in replies] == [202] * PER_MINUTE + [429]
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 60


def test_a_program_that_sends_its_last_upload_again_gets_the_same_version(site):
    ada = site.visitor("Ada")
    assert ada.get("/api/me").json() == {"team": "Aardvarks", "max_size": 2**20, "refusal": None}
    sent = [ada.ask("POST", f"/api/uploads?name=a.py&key={k}", k * 99_999) for k in "abbc"]
    assert [reply.json().get("version") for reply in sent] == [1, 2, 2, None]
    assert sent[-1].json()["message"] == ada.get("/api/me").json()["refusal"]
    assert ada.get("/api/uploads/2").json() == {
        "done": False,
        "accepted": False,
        "version": 2,
        "message": "It is stored, and is next in line.",
        "state": "queued",
    }


def test_the_staffs_acts_reach_the_students_and_the_record(site, tmp_path):
    ada, bea, staff = map(site.visitor, ("Ada", "Bea", "staff"))
    team = f"/staff/teams/{site.account('Ada').team}"
    staff.post("/staff/pause", on="1")
    assert "while the ladder is paused" in ada.get(ada.upload({"a": "1"}).headers["Location"]).text
    staff.post("/staff/freeze", on="1")
    assert "Uploads closed" in ada.upload({"a": "2"}).text and not ada.get("/").find(
        "//*[@id='upload']"
    )
    assert staff.post(f"{team}/extend", until="soon").status == 400
    staff.post(f"{team}/extend", until="2998-05-06T07:08")
    assert (ada.upload({"a": "2"}).status, bea.upload({"a": "2"}).status) == (303, 403)
    staff.post(f"{team}/withdraw", on="1")
    assert "withdrawn" in ada.get("/").find("string(//*[@id='closed'])")
    roster = tmp_path / "roster.csv"
    roster.write_text(roster.read_text() + "Di,Dingoes\n")
    staff.post("/staff/roster")
    roster.unlink()
    assert "Nothing was changed" in staff.post("/staff/roster").text
    assert "Dingoes" in site.visitor("Di").get("/").text
    record = staff.get("/staff/record").find("string(//*[@id='acts'])")
    for act in ("Paused", "Froze", "to 2998-05-06 07:08 JST", "Withdrew Aardvarks", "roster again"):
        assert act in record
    assert [len(staff.get(f"/staff?show={show}").find("//tbody/tr")) for show in ("x", "out")] == [
        4,
        1,
    ]


@pytest.mark.parametrize("number", ["0", "-1", "x", "9" * 30, "9" * 5000], ids=len)
def test_odd_numbers_in_an_address_are_no_failure(site, number):
    staff, team = site.visitor("staff"), f"/teams/{site.account('Ada').team}"
    paths = ["/teams/", "/matches/", "/matches?before=", "/staff/record?before="]
    paths += [f"{team}/{tail}" for tail in ("versions/", "versions?before=", "matches?version=")]
    assert {staff.get(path + number).status for path in paths} <= {200, 404}
    assert site.notices == []
