"""A term in real Chromium."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests.admin.web.ladder.sites import ALWAYS, GAME, running, wait_for
from tests.admin.web.legibility import flaws
from tests.pages import MARKUP
from tests.support import referee

PEOPLE = [("Ada", f"Aardvarks {MARKUP}"), ("Bea", "Buzzards")]
KEYS = f"{GAME}references: {{dove: dove.py}}\nuploads: {{max-size: 10K}}\npublic: true"
RUBRIC = "game: dilemma\ntime: 20s\nchecks: [{name: Starts, kind: starts, points: 5}]"
PHONE, PROJECTOR = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}
# Against it, a bot that always cooperates loses.
SLY = "def choose_move(state, turn):\n    return 'cooperate' if turn.last else 'defect'\n"


@pytest.fixture
def site(tmp_path):
    (tmp_path / "dove.py").write_text(ALWAYS("cooperate"))
    with running(tmp_path, KEYS, PEOPLE) as site:
        yield site
        assert site.notices == []


def choose(page, name, text):
    page.set_input_files("#files", {"name": name, "mimeType": "", "buffer": text.encode()})


def upload(page, name, text):
    page.get_by_role("link", name="Your team").click()
    choose(page, name, text)
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url(re.compile("/versions/"))


def rank(site):
    rows = {row.name: row for row in site.store.table.rows()}
    own = rows.get(PEOPLE[0][1])
    return own and len(rows) == 3 and all(row.played for row in rows.values()) and own.rank


def test_a_student_mends_a_bot_and_climbs_and_the_staff_freeze_and_grade(site, page, tmp_path):
    site.visitor("Bea").upload({"bot.py": SLY})
    with site.playing():
        page.goto(site.link("Ada"))
        assert page.url == f"{site.url}/"
        upload(page, "bot.py", f"def choose_move(state):\n    raise KeyError({MARKUP!r})\n")
        expect(page.locator("#verdict")).to_contain_text("raised KeyError at bot.py, line 2")
        expect(page.locator("#called pre").first).to_contain_text(MARKUP)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the test case").click()
        referee("test", download.value.path())

        cell = {"cell_type": "code", "source": ALWAYS("cooperate")}
        upload(page, "bot.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}))
        expect(page.locator("#verdict h2")).to_have_text("Accepted")
        wait_for(lambda: rank(site) in (2, 3))
        page.get_by_role("link", name="Your team").click()
        page.select_option("[name=opponent]", label="Buzzards")
        page.get_by_role("button", name="Challenge").click()
        page.locator("#challenges").get_by_role("link", name="defeat").first.click()
        page.locator("#moves li").first.wait_for()
        page.get_by_role("button", name="End").click()
        expect(page.locator("#over h2")).to_have_text("Buzzards v1 wins")

        upload(page, "bot.py", ALWAYS("defect"))
        wait_for(
            lambda: site.store.table.history(site.account("Ada").team)[-1:] and rank(site) == 1
        )
        page.get_by_role("link", name="Your team").click()
        expect(page.locator(".tile", has_text="Rank")).to_contain_text("1 of 3")
        expect(page.locator("#ratings circle")).to_have_count(2)

    page.get_by_role("button", name="Make version 2 active").click()
    expect(page.locator(".tile", has_text="Active version")).to_contain_text("v2")
    team, number = f"/teams/{site.account('Ada').team}", site.store.matches.page()[0].match.id
    check_legible(page, site, "/", "/standings", "/matches", f"{team}/versions/1", "/public")

    page.goto(site.link("staff"))
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Freeze now").click()
    expect(page.locator(".heading")).to_contain_text("Frozen")
    check_legible(page, site, "/staff", "/staff/record", team, f"/matches/{number}")
    (tmp_path / "rubric.yml").write_text(RUBRIC)
    command = page.request.get(f"{site.url}/staff").text().partition('"command">referee ')[2]
    named = {"RUBRIC": "rubric.yml", "DIR": "out"}
    referee(*(named.get(word, word) for word in command.partition("<")[0].split()), cwd=tmp_path)
    with (tmp_path / "grades/grades.csv").open(encoding="utf-8-sig") as file:
        assert {row["name"]: float(row["total"]) for row in csv.DictReader(file)} == {
            "Ada": 5,
            "Bea": 5,
        }
    page.goto(site.link("Ada"))
    expect(page.locator("#closed")).to_contain_text("Uploads closed")
    page.goto("about:blank")


def check_legible(page, site, *paths):
    for path in paths:
        page.goto(site.url + path)
        for size in (PHONE, PROJECTOR):
            page.set_viewport_size(size)
            assert flaws(page) == [], (path, size)


def test_the_form_takes_a_folder_and_keeps_it_while_the_page_refreshes(site, page, tmp_path):
    page.clock.install()
    page.goto(site.link("Ada"))
    choose(page, "big.zip", "#" * 20_000)
    expect(page.locator("#refusal")).to_contain_text("at most 10.0 KiB")
    expect(page.get_by_role("button", name="Upload")).to_be_disabled()
    for name, size in {"bot.py": 1, "lib/a.py": 2, ".git/pack": 20_000}.items():
        (file := tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("#" * size)
    page.set_input_files("#folder", tmp_path / "mine")
    expect(page.locator("#chosen")).to_have_text("2 files · 3 bytes")
    site.store.staff.pause()
    page.clock.fast_forward(10_000)
    expect(page.locator(".heading")).to_contain_text("Paused")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("code")).to_have_text(["mine/bot.py", "mine/lib/a.py"])
    page.goto("about:blank")
