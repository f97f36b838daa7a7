"""People, their teams and their links, as the roster changes."""

import random
import re
import stat

import pytest

from referee.admin.classlist.handin import Person
from referee.admin.contest.store.results import Results


def test_everyone_has_a_link_of_their_own_in_a_private_file(term):
    term.open()
    links = term.links()
    assert list(links) == ["staff", "Ann", "Bo", "Cy", "Di"]
    assert all(re.fullmatch(r"https://ladder.example/in/[0-9a-f]{32}", x) for x in links.values())
    assert [term.sign_in(link).name for link in links.values()] == list(links)
    assert [name for name in links if term.who(name).staff] == ["staff"]
    assert [term.team(name).label for name in ("Ann", "Bo", "Di")] == ["Red", "Red", "Di"]
    assert (term.out / "links.csv").read_bytes().startswith(b"name,link")
    for name in "links.csv", "results.db", "results.db-wal":
        assert stat.S_IMODE((term.out / name).stat().st_mode) == 0o600


@pytest.mark.parametrize("token", ["", "%", "' OR 1 --", "\ud800", "\0", "0" * 32])
def test_nothing_else_signs_in(term, token):
    people = term.open().people
    assert (people.sign_in(token), people.account(token)) == (None, None)


def test_a_cookie_is_no_link(term):
    assert term.open().people.sign_in(term.who("Ann").session) is None


def test_another_url_changes_the_links_and_not_their_secrets(term):
    secret = term.open().secret()
    before = term.links()
    store = term.open(url="https://cs.example/ai/")
    assert term.links()["Ann"] == before["Ann"].replace("ladder.example", "cs.example/ai")
    assert "now begin with https://cs.example/ai," in store.notices[0] and store.secret() == secret


@pytest.mark.parametrize("name", ["Ann", "staff"])
def test_a_replaced_link_ends_with_its_cookies(term, name):
    store, before, account = term.open(), term.links(), term.who(name)
    new = store.staff.replace_link(account.id)
    assert (term.sign_in(before[name]), store.people.account(account.session)) == (None, None)
    assert term.links() == before | {name: new} and term.sign_in(new).id == account.id
    assert term.acts() == [f"Replaced the link of {name}"]


def test_a_link_is_replaced_even_if_the_file_cannot_be_written(term):
    store, old = term.open(), term.links()["Ann"]
    (term.out / "links.csv").unlink()
    (term.out / "links.csv").mkdir()
    new = store.staff.replace_link(term.who("Ann").id)
    assert term.sign_in(old) is None and "out of date" in store.troubles.all()[0].message
    (term.out / "links.csv").rmdir()
    store.staff.read_roster(term.ladder.roster())
    assert (term.links()["Ann"], store.troubles.all()) == (new, [])


def test_names_that_clash_or_look_like_formulas(term):
    rows = (
        "staff,,",
        "Zoë Lee,z1@x.example,easy",
        "Zoë Lee,z2@x.example,stand-in",
        "=1+1,,",
        "Jo,,A",
    )
    term.roster("name,email,team", *rows, "Jo,,B")
    store = term.open()
    names = ["staff", "staff (student)", "Zoë Lee (z1@x.example)", "Zoë Lee (z2@x.example)"]
    assert list(term.links()) == [*names, "'=1+1", "Jo (A)", "Jo (B)"]
    assert not term.sign_in(term.links()["staff (student)"]).staff
    assert [term.team(name).name for name in names[2:]] == ["easy (2)", "stand-in (2)"]
    assert store.notices[0] == "The name easy is taken, so one team is called easy (2)."
    before = term.links()
    assert term.open().notices == [] and term.links() == before


def test_newcomers_leavers_and_those_who_come_back(term):
    store, before = term.open(), term.links()
    term.upload("Di", "accepted", b"di's")
    cookie = term.who("Di").session
    assert term.reread("name,team", "Ed,Blue", "Cy,Blue", "Ann,Red", "Bo,Red") == [
        "New on the roster: Ed.",
        "No longer on the roster: Di.",
        "Off the ladder: Di.",
    ]
    left = before.pop("Di")
    assert term.links() == before | {"Ed": term.links()["Ed"]}
    assert (term.sign_in(left), store.people.account(cookie)) == (None, None)
    assert [team.name for team in store.teams.playing()] == ["easy"]
    term.reread("name,team", "Di,")
    assert (term.links()["Di"], term.active("Di")) == (left, b"di's")


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        (
            "name,email|Ann Lee,a@x.example",
            "name,email|Ann Roy,A@x.example",
            {"Ann Roy": "Ann Lee"},
        ),
        (
            "name,email|Ann Lee,typo@x.example",
            "name,email|Ann Lee,a@x.example",
            {"Ann Lee": "Ann Lee"},
        ),
        ("name,github|Ann,al", "name,github|Anna,al", {"Anna": "Ann"}),
        ("name,sid|Ann,007", "name,sid|Anna,7", {"Anna": "Ann"}),
        ("name|Zoë Lee", 'name,login|"Lee, Zoe",zl', {"Lee, Zoe": "Zoë Lee"}),
        ("name,sid|Ann,1", "name,sid|Ann,2", {}),
        ("name,team|Ann,Bo", "name,team|Bo,Bo", {}),
        ("id,name|1,Ann|2,Bo", "id,name|1,Al|2,Ann|3,Bo", {}),
        ("id,name,login|1,Bo,b", "id,name,login|1,Al,a|2,Bo,b", {"Bo": "Bo"}),
        ("name|Jo", "name,email|Jo,a@x.example|Jo,b@x.example", {}),
        (
            "name,team|Jo,A|Jo,B",
            "name,team,section|Jo,B,1|Jo,A,1",
            {"Jo (A)": "Jo (A)", "Jo (B)": "Jo (B)"},
        ),
    ],
)
def test_a_link_stays_with_its_person_and_never_passes_to_another(term, before, after, same):
    term.roster(*before.split("|"))
    term.open()
    owners = {link: name for name, link in term.links().items() if name != "staff"}
    term.reread(*after.split("|"))
    assert {name: owners[link] for name, link in term.links().items() if link in owners} == same


@pytest.mark.parametrize(
    ("teams", "code"),
    [
        ("Pink,Pink,Blue,", "red,red,blue,di"),  # Renamed.
        ("Blue,Blue,Red,", "red,red,blue,di"),  # Renumbered.
        ("RED,red,Blue,", "red,red,blue,di"),
        ("Red,Blue,Blue,", "red,blue,blue,di"),
        ("Red,,Blue,Blue", "red,,blue,blue"),
        ("Red,Red,Blue,Gold", "red,red,blue,di"),
        ("Pink,Pink,Blue,Pink", "red,red,blue,red"),
        ("Red,Red,Gold,Gold", "red,red,di,di"),  # The newer of two that are equal in size.
        (",,,", ",,blue,di"),  # The column was lost.
    ],
)
def test_code_stays_with_its_team_and_comes_back_with_the_old_roster(term, teams, code):
    people = "Ann", "Bo", "Cy", "Di"

    def codes(teams):
        term.reread("name,team", *map(",".join, zip(people, teams.split(","), strict=True)))
        return b",".join(term.active(person) or b"" for person in people).decode()

    term.open()
    links = term.links()
    for person, data in ("Ann", b"red"), ("Cy", b"blue"), ("Di", b"di"):
        term.upload(person, "accepted", data)
    assert codes(teams) == code
    assert codes("Red,Red,Blue,") == "red,red,blue,di"
    assert term.links() == links


def test_a_name_in_matches_is_fixed_by_the_first_upload(term):
    term.open()
    term.upload("Ann", "accepted")
    told = term.reread("name,team", "Ann,Pink", "Bo,Pink", "Cy,Gold", "Di,", "Ed,Red")
    assert "Renamed: Blue to Gold, Red to Pink." in told
    teams = [term.team(person)[1:3] for person in ("Ann", "Cy", "Ed")]
    assert teams == [("Red", "Pink"), ("Gold", "Gold"), ("Red (2)", "Red")]
    with Results(term.out) as results:
        assert results.members().entrant_of([Person("Bo")]) == "Red"


def test_whatever_the_rosters_links_hold_and_a_second_reading_changes_nothing(term):
    store, links, dice = term.open(uploads={"per-day": 99}), {}, random.Random(1)
    people, teams = ["Ann", "Bo", "Cy", "Di", "easy"], ["", "", "A", "a", "easy", "Ann", "Bo (2)"]
    for _ in range(60):
        roster = {name: dice.choice(teams) for name in dice.sample(people, dice.randint(1, 5))}
        term.reread("name,team", *map(",".join, roster.items()))
        assert all(links.setdefault(name, link) == link for name, link in term.links().items())
        for name, team in roster.items():
            mates = {other for other in roster if team and roster[other].lower() == team.lower()}
            stored = store.people.of_team(term.team(name).id)
            assert {account.name for account in stored} == mates | {name}
        if dice.random() < 0.3:
            term.now += 60
            term.upload(name, "accepted")
        before = store.teams.all()
        assert (store.staff.read_roster(term.ladder.roster()), store.teams.all()) == ([], before)
