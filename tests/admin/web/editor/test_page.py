"""The editor in real Chromium, and the command that serves it."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from referee.admin.web.editor import tryout
from referee.admin.web.editor.app import editor_app
from referee.admin.web.editor.session import Session
from referee.admin.web.server import serving
from referee.engine.registry import find_game
from tests.pages import MARKUP, chromium, fetch, served, without_errors
from tests.support import ROOT, referee, referee_json

ARCHERS = ROOT / "examples" / "scenarios" / "archers.yml"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def tab():
    with chromium() as page:
        page.on("dialog", lambda dialog: dialog.accept())
        yield page


@contextmanager
def editing(tab, path, game=None):
    session = Session(path, game and find_game(str(game)), ["squadron"])
    with serving(editor_app(session)) as address, without_errors(tab):
        tab.goto(f"{address}/edit/{session.secret}/")
        expect(tab.locator("#verdict")).to_be_visible()
        yield tab
    session.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, menu, label):
    page.get_by_role("combobox", name=menu, exact=True).last.select_option(label=label)


def save(page):
    press(page, "Save")
    expect(page.locator("#saved")).to_have_text("Saved")


def test_an_archer_next_to_the_circle_of_power_with_menus_alone(tab, tmp_path):
    path = tmp_path / "new" / "circle.scm"
    with editing(tab, path, ARCHERS) as page:
        page.fill("#title", MARKUP)
        press(page, "Add a trigger")
        choose(page, "Condition", "Next to a unit")
        choose(page, "Unit", "archer")
        choose(page, "Where", "next to circle of power")
        press(page, "Add an action")
        page.get_by_label("Text").fill(MARKUP)
        expect(page.locator(".reading")).to_have_text(
            "The first time that this seat has at least 1 archer next to any one circle-of-power: "
            f'this seat wins; show the message "{MARKUP}".'
        )
        save(page)
        page.fill("#matches", "1")
        choose(page, "Seat 0", "random bot")
        press(page, "Try it")
        expect(page.frame_locator("#replay").locator("#turn")).to_contain_text("Turn")
        counts = page.locator("#counts td").all_inner_texts()
        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    bots = ["builtin:random"] * 2
    result = referee_json("play", ARCHERS, *bots, "--seed", 1, "--triggers", path)
    assert "by the trigger at circle.scm:3" in result["reason"]
    outcomes = [player["outcome"] for player in result["players"]]
    expected = [str(int(own == each)) for own in outcomes for each in ("victory", "draw", "defeat")]
    assert counts == [*expected, "1 of 1"]
    assert referee_json("triggers", path)["title"] == MARKUP


def test_first_to_shoot_down_three_squadrons_with_menus_alone(tab, tmp_path):
    path = tmp_path / "three.scm"
    with editing(tab, path) as page:
        page.select_option("#game", "squadron")
        press(page, "Add a trigger")
        choose(page, "Unit", "bomber")
        page.get_by_label("How many").fill("3")
        assert "In a place" not in page.get_by_label("Condition", exact=True).inner_text()
        save(page)
    assert "(if-kills 'this '>= 3 'unit-bomber)" in path.read_text()
    match = "play", "squadron", "builtin:greedy", "builtin:greedy", "--seed", 1
    made, example = (
        referee_json(*match, "-o", "target=9999", "--triggers", file)
        for file in (path, ARCHERS.with_name("three-squadrons.scm"))
    )
    assert made["reason"].endswith("by the trigger at three.scm:1")
    assert (made["turns"], made["players"]) == (example["turns"], example["players"])


def test_places_are_picked_on_the_board_by_mouse_and_by_keyboard(tab, tmp_path):
    (path := tmp_path / "m.scm").write_text("(add-trigger '((if-near 0 '> 0 'all '(0 0))) '(#f))")
    with editing(tab, path, "chess") as page:
        press(page, "Place: a1 and its neighbours")
        page.check("#shape-rectangle")
        page.click("[data-cell=d4]")
        page.click("[data-cell=f5]")
        expect(page.locator(".mark.picked")).to_have_count(6)
        press(page, "Use this place")
        expect(page.locator(".reading")).to_contain_text("from d4 to f5")
        for key in ("Enter", "ArrowUp", "Enter", "ArrowLeft", "ArrowUp", "Enter"):
            page.keyboard.press(key)
        page.locator("#picker-done").press("Enter")
        expect(page.locator(".place")).to_have_text("the area d5 to c6")
        expect(page.locator(".place")).to_be_focused()
        page.keyboard.press("Control+s")
        expect(page.locator("#saved")).to_have_text("Saved")
    assert "'(3 4 2 5)" in path.read_text()


def test_menus_are_chosen_from_by_typing(tab, tmp_path):
    with editing(tab, tmp_path / "m.scm", "chess") as page:
        press(page, "Add a trigger")
        page.get_by_label("Condition", exact=True).press_sequentially("Next to a")
        page.get_by_label("Unit", exact=True).press_sequentially("kin")
        page.get_by_label("Where", exact=True).press_sequentially("in a")
        expect(page.locator(".place")).to_be_visible()
        press(page, "not")
        expect(page.locator("#source")).to_have_value(
            re.compile(r"\(not \(if-near-unit 'this '>= 1 'unit-king '\(")
        )
        save(page)


def test_unsaved_work_survives_a_reload_and_a_change_on_disk(tab, tmp_path):
    (path := tmp_path / "m.scm").write_bytes(f"; {MARKUP}\r\n(oops".encode())
    with editing(tab, path, "chess") as page:
        expect(page.locator(".comment")).to_have_text(MARKUP)
        expect(page.locator("#problems")).to_have_text("Line 2: this '(' is never closed")
        page.fill("#source", "; mine\n(action-draw)")
        expect(page.get_by_label("Action", exact=True)).to_have_value("action-draw")
        path.write_bytes(b"; theirs\r\n")
        with page.expect_event("dialog"):
            page.reload()
        expect(page.locator("#saved")).to_have_text("Not saved")
        press(page, "Save")
        press(page, "Load the file from disk")
        expect(page.locator("#source")).to_have_value("; theirs\n")
        press(page, "Undo")
        expect(page.locator("#saved")).to_have_text("Not saved")
        save(page)
    assert path.read_bytes() == b"; mine\r\n(action-draw)"


def test_groups_are_built_and_triggers_moved_deleted_and_brought_back(tab, tmp_path):
    (path := tmp_path / "m.scm").write_text("(action-draw)\n")
    with editing(tab, path, "chess") as page:
        press(page, "Add a trigger")
        press(page, "Add a condition")
        choose(page, "Condition", "Which seat")
        page.locator(".not").last.click()
        press(page, "Add a group of conditions")
        choose(page, "Condition", "Plies played")
        page.get_by_label("How many").last.press("End")
        page.keyboard.type("00")
        page.get_by_label("Remove this condition").first.click()
        page.get_by_label("Move up").last.click()
        expect(page.locator("h3")).to_have_text(["Trigger 1", "At the start"])
        page.get_by_label("Delete").first.click()
        expect(page.locator("#source")).to_have_value("(action-draw)\n")
        page.keyboard.press("Control+z")
        expect(page.locator(".reading").first).to_have_text(
            "The first time that not (this is seat 0) or at least 100 plies have been played: "
            "this seat wins."
        )


def tried(tmp_path, text, game="chess"):
    session = Session(tmp_path / "m.scm", find_game(game))
    running = session.start_tryout(game, text, ["random", "random"], 2)
    running.join()
    return running.report()


def test_a_tryout_counts_each_trigger_for_each_seat(tmp_path):
    text = """(add-trigger '((= (this-player) 1)) '(#t)) (add-trigger '(#f) '(#t))
              (add-trigger '((and (= (this-player) 0) (if-elapsed '= 2))) '((action-victory)))"""
    report = tried(tmp_path, text)
    counts = [(each["matches"], each["times"]) for each in report["triggers"]]
    assert counts == [(2, [0, 6]), (0, [0, 0]), (2, [2, 0])]
    assert (report["seats"][0]["victory"], report["seats"][1]["defeat"]) == (2, 2)


def test_a_tryout_that_fails_or_never_ends_says_so(tmp_path, monkeypatch):
    assert "loop without end" in tried(tmp_path, "(define (f) (f)) (f)")["error"]
    monkeypatch.setattr(tryout, "MATCH_SECONDS", 0)
    assert "still going" in tried(tmp_path, "")["error"]


def test_the_command_refuses_strangers_and_keeps_unsaved_work_when_it_ends(tmp_path):
    path = tmp_path / "m.scm"
    body = json.dumps({"text": "; draft", "version": "", "game": ""}).encode()
    with served("triggers", path, "--edit") as (process, link):
        offered = fetch(link)[1]
        assert 'value="hexwar"' in offered and 'value="openspiel"' not in offered
        assert fetch(f"{link[:-2]}/save", body, **JSON)[0] == 404
        assert fetch(f"{link}save", body, Origin="http://example.invalid", **JSON)[0] == 403
        assert fetch(f"{link}save", body, Host="example.invalid", **JSON)[0] == 403
        assert fetch(f"{link}save", b"{}", **JSON)[0] == 400
        a_file = json.dumps({"text": "", "version": "", "game": str(ARCHERS)}).encode()
        assert "unknown game" in fetch(f"{link}game", a_file, **JSON)[1]
        assert fetch(f"{link}review", body, **JSON)[0] == 200
        process.terminate()
        assert "m.unsaved.scm" in process.stdout.read()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [
        ("m.unsaved.scm", "; draft")
    ]


def test_what_cannot_be_edited_is_refused_at_once(tmp_path):
    assert "this is a folder" in referee("triggers", tmp_path, "--edit", status=2).stderr
    assert "--json" in referee("triggers", "m.scm", "--edit", "--json", status=2).stderr
