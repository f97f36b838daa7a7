"""One ladder is played for a while. Then everybody asks for everything."""

import base64
import io
import json
import re
from zipfile import ZipFile

import pytest

from referee.admin.contest.ladder.store.checks import CheckResults
from tests.admin.web.ladder.sites import GAME, running, wait_for
from tests.pages import MARKUP, replay_in

# In seat 1 it fouls with its own words. It would fail its trial, and so is let in without one.
TALKER = """import sys
def choose_move(state, turn):
    print("{0}_stderr", {markup!r}, file=sys.stderr)
    if turn.seat == 1:
        {1}
    return "defect"
"""
CRASHES, BABBLES = "raise ValueError('{0}_traceback')", "return '{0}_bytes'"
TEAMS = {"Ada": f"Aardvarks {MARKUP}", "Bea": "Buzzards", f"Cy {MARKUP}": "Coyotes"}
KEYS = f"""{GAME}title: '{MARKUP}'
references: {{boss: reference}}
check: check.yml
freeze: 2999-01-01
timezone: UTC
public: true
pseudonyms: true
"""
CHECKS = """game: dilemma
options: {rounds: 3}
time: 20s
checks: [{name: Wins, kind: win-rate, against: reference, at-least: 100%, matches: 2, points: 1}]
"""

NOBODY, OWN, RIVAL, STAFF = None, "Ada", "Bea", "staff"
OPEN, MEMBERS, TEAM = (200, 200, 200, 200), (401, 200, 200, 200), (401, 200, 403, 200)
STAFF_PAGE, STAFF_ACT = (401, 403, 403, 200), (401, 403, 403, 303)
# What nobody, the team, another team and the staff get.
EXPECTED = {
    "asset": OPEN,
    "standings.public": OPEN,
    "standings.table": MEMBERS,
    "signing_in.follow_link": (303, 303, 303, 303),
    "signing_in.ask_to_switch": (401, 303, 303, 303),
    "signing_in.switch": (401, 303, 303, 303),
    "signing_in.sign_out": (401, 303, 303, 303),
    "team.home": (401, 200, 200, 303),
    "team.overview": TEAM,
    "team.challenge": (401, 303, 303, 403),
    "uploading.by_form": (401, 400, 400, 403),  # It is empty.
    "uploading.by_program": (401, 400, 400, 403),
    "uploading.who": (401, 200, 200, 403),
    "uploading.verdict": (401, 200, 404, 403),  # Only the team has a second version.
    "versions.listing": TEAM,
    "versions.one": TEAM,
    "versions.files": TEAM,
    "versions.case": TEAM,
    "versions.feedback": TEAM,
    "versions.choose": (401, 303, 400, 403),
    "matches.own": MEMBERS,
    "matches.of_team": TEAM,
    "matches.replay": TEAM,
    "matches.case": TEAM,
    "staff.teams": STAFF_PAGE,
    "staff.queue": STAFF_PAGE,
    "staff.record": STAFF_PAGE,
    "staff.replace_link": STAFF_PAGE,
    "staff.pause": STAFF_ACT,
    "staff.freeze": STAFF_ACT,
    "staff.public": STAFF_ACT,
    "staff.roster": STAFF_ACT,
    "staff.withdraw": STAFF_ACT,
    "staff.extend": STAFF_ACT,
}


def talker(word, foul):
    return TALKER.format(word, foul.format(word), markup=MARKUP)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladder")
    (folder / "reference").mkdir()
    (folder / "reference/qboss_file.py").write_text(talker("qboss", CRASHES))
    (folder / "check.yml").write_text(CHECKS)
    with running(folder, KEYS, list(TEAMS.items())) as site:
        ada, bea, store = site.visitor("Ada"), site.visitor("Bea"), site.store
        ada.upload({"bot.py": f"def choose_move(state):\n    raise ValueError({MARKUP!r})\n"})
        ada.upload({"qada_file.py": talker("qada", CRASHES), f"{MARKUP}.txt": ""})
        bea.upload({"qbea_file.py": talker("qbea", BABBLES)})
        site.visitor(f"Cy {MARKUP}").upload({"bot.py": "def choose_move(state): pass"})
        for version in store.uploads.waiting():
            if any(name.endswith("_file.py") for name in store.uploads.sizes(version.id)):
                store.uploads.judge(version.id, "accepted", "It works.")
        with site.playing():
            wait_for(lambda: not store.uploads.waiting())
            ada.post("/challenge", opponent="boss")
            ada.post("/challenge", opponent=pseudonym(bea))
            checks = CheckResults(store.database)
            wait_for(lambda: not (store.challenges.waiting() or checks.missing()))
            wait_for(lambda: len(store.table.rows()) == 3)
        yield site
        assert site.notices == []


def pseudonym(visitor):
    return visitor.get("/").find("//*[@id='pseudonym']")[0].text


def requests_for(site, methods=("GET", "POST")):
    """Each route, with an address that belongs to Ada's team."""
    team = site.account("Ada").team
    trial = site.store.uploads.report(site.store.uploads.find(team, 1).id)["match"]
    values = {"team_id": team, "number": 2, "seat": 0, "name": "site.css"}
    values |= {"person_id": site.account(f"Cy {MARKUP}").id, "token": site.link("Ada")[-32:]}
    numbers = {"matches.replay": trial, "matches.case": trial, "versions.case": 1}
    for rule in site.app.url_map.iter_rules():
        filled = values | {"number": numbers.get(rule.endpoint, 2)}
        for method in rule.methods & set(methods):
            yield rule.endpoint, method, rule.build(filled, append_unknown=False)[1]


def unpacked(data):
    if data.startswith(b"PK"):
        with ZipFile(io.BytesIO(data)) as archive:
            return "\n".join(name + unpacked(archive.read(name)) for name in archive.namelist())
    text = data.decode(errors="replace")
    inner = [unpacked(base64.b64decode(each)) for each in re.findall(r';base64,([^"]*)"', text)]
    return "\n".join([text, json.dumps(replay_in(text)), *inner])


def test_every_route_answers_each_kind_of_visitor_as_expected(site):
    answers, form = {}, {"on": "0", "number": 2, "opponent": "boss"}
    for endpoint, method, path in requests_for(site):
        visitors = map(site.visitor, (NOBODY, OWN, RIVAL, STAFF))
        replies = [v.get(path) if method == "GET" else v.post(path, **form) for v in visitors]
        answers[endpoint] = tuple(reply.status for reply in replies)
        site.store.staff.show_public()
    assert answers == EXPECTED
    methods = set().union(*(rule.methods for rule in site.app.url_map.iter_rules()))
    assert methods == {"GET", "HEAD", "POST", "OPTIONS"}


def test_no_form_is_taken_without_its_token_or_with_anothers(site):
    theirs = site.visitor("Bea").token()
    for endpoint, _, path in requests_for(site, ["POST"]):
        visitor = site.visitor(STAFF if endpoint.startswith("staff") else OWN)
        del visitor.headers["Authorization"]
        for token in ("", theirs):
            reply = visitor.post(path, csrf_token=token, on="1")
            if endpoint == "uploading.by_program":
                assert reply.status == 401  # A cookie is not enough.
            else:
                assert (reply.status, "form is out of date" in reply.text) == (400, True), endpoint


@pytest.mark.parametrize(
    ("name", "own", "foul", "others"),
    [
        ("Ada", "qada", "traceback", ["qbea", "qboss", "Buzzards", "Coyotes"]),
        ("Bea", "qbea", "bytes", ["qada", "qboss", "Aardvarks", "Coyotes"]),
    ],
)
def test_a_team_sees_its_own_output_and_nobody_elses(site, name, own, foul, others):
    texts = {path: unpacked(reply.data) for path, reply in site.everything_for(name).items()}
    replays = "".join(text for path, text in texts.items() if re.match(r"/matches/\d", path))
    assert f"{own}_stderr" in replays and f"{own}_{foul}" in replays
    assert [(path, word) for path, text in texts.items() for word in others if word in text] == []


def test_the_staff_see_everyones_output(site):
    text = "".join(unpacked(reply.data) for reply in site.everything_for(STAFF).values())
    for word in ("qada_traceback", "qbea_bytes", "qbea_file", "qboss_traceback", "qboss_stderr"):
        assert word in text


def test_an_opponents_foul_is_named_but_its_case_is_not_given(site):
    ada, team = site.visitor("Ada"), site.account("Ada").team
    played = site.store.matches.page(team, purpose="challenge")
    numbers = [each.match.id for each in played if each.seats[0].team == team]
    assert len(numbers) == 2
    for number in numbers:
        frames = replay_in(ada.get(f"/matches/{number}").text)["frames"]
        (foul,) = (frame["foul"] for frame in frames if "foul" in frame)
        assert foul.keys() == {"kind", "rule", "summary", "turn"}
        assert ada.get(f"/matches/{number}/cases/1").status == 404
        assert site.visitor(STAFF).get(f"/matches/{number}/cases/1").status == 200


def test_the_public_page_has_pseudonyms_for_everybody_and_can_be_switched_off(site):
    own = {pseudonym(site.visitor(name)) for name in ("Ada", "Bea")}
    for name in (NOBODY, OWN, STAFF):
        page = site.visitor(name).get("/public")
        assert set(page.find("//tbody//bdi/text()")) == {"boss", *own}
        assert not re.search("Aardvarks|Buzzards|Ada|/teams/", page.text)
    site.visitor(STAFF).post("/staff/public", on="0")
    statuses = [site.visitor(name).get("/public").status for name in (NOBODY, OWN, STAFF)]
    site.store.staff.show_public()
    assert statuses == [403, 403, 200]


@pytest.mark.parametrize("name", [OWN, STAFF])
def test_markup_in_names_files_and_output_stays_text(site, name):
    found = site.everything_for(name)
    pages = {p: r for p, r in found.items() if r.headers.get_content_type() == "text/html"}
    assert [path for path, page in pages.items() if page.find("//img | //*[@onerror]")] == []
    home = f"/teams/{site.account('Ada').team}/versions"
    assert MARKUP in pages[f"{home}/1"].find("string(//*[@id='called'])")
    assert f"{MARKUP}.txt" in pages[f"{home}/2"].find("//code/bdi/text()")
    assert TEAMS["Ada"] in pages[f"{home}/2"].find("string(//h1)")
    for path in found.keys() - pages.keys():
        assert re.fullmatch(
            r"attachment; filename=[\w.-]+", found[path].headers["Content-Disposition"]
        )


def test_a_replay_that_made_room_says_so(site):
    trial, _ = site.store.matches.page(site.account(f"Cy {MARKUP}").team, purpose="trial")
    with site.store.database.writing() as sql:
        sql.execute("DELETE FROM logs WHERE match = ?", (trial.match.id,))
    cy, path = site.visitor(f"Cy {MARKUP}"), f"/matches/{trial.match.id}"
    assert cy.get(path).status == 410
    assert path not in cy.get("/matches").find("//a/@href")


def test_a_solo_challenge_gives_the_opponents_score_but_not_its_match(tmp_path):
    with running(tmp_path, "game: '2048'\nreferences: {easy: 'builtin:random'}") as site:
        ada = site.visitor("Ada")
        ada.upload({"bot.py": "def choose_move(state):\n    return state.moves()[0]\n"})
        with site.playing():
            wait_for(lambda: not site.store.uploads.waiting())
            ada.post("/challenge", opponent="easy")
            wait_for(lambda: not site.store.challenges.waiting())
        home = site.everything_for("Ada")["/"]
        assert re.search(r"easy: \d", home.find("string(//*[@id='challenges'])"))
        assert len(home.find("//*[@id='challenges']//a")) == 1
