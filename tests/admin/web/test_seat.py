"""A person's seat in real Chromium."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import Queue

from playwright.sync_api import expect

from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.admin.match.settings import match_settings
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.single import write_replay
from referee.admin.web.seat.person import HumanPlayer
from referee.admin.web.seat.play import play_with_people, seat_app
from referee.admin.web.server import serving
from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl
from referee.engine.registry import find_game
from referee.proxy.players.player import ProxyPlayer
from tests.admin.match.test_kinds import AUCTION
from tests.admin.web.legibility import flaws
from tests.admin.web.test_person import seated
from tests.pages import MARKUP, served
from tests.players import LocalBot, local_log

SIZES = ((320, 640), (1280, 800))
OWN_GAME = f"""
import referee

class Once(referee.BoardState):
    done = False
    def to_move(self): return 0
    def position(self): return {MARKUP!r}
    def moves(self): return ["go"]
    def score(self, seat): return 0
    def play(self, move): self.done = True
    def outcome(self): return referee.Outcome({MARKUP!r}) if self.done else None
    def explain(self, move): return referee.MoveNote({MARKUP!r})

class Marked(referee.SoloGame, referee.ExplainedGame):
    name = "marked"
    def how_to_play(self, seats): return {MARKUP!r}
    def start(self, seats, seed, position=None): return Once()
"""


@contextmanager
def at_the_table(page, name, *arguments, **keywords):
    """Opens seat 0, and gives the future log. The person resigns if the test leaves play open."""
    with (
        seated(name, *arguments, **keywords) as (person, _, log),
        serving(seat_app([person], name)) as top,
    ):
        try:
            page.goto(f"{top}/seat/{person.secret}/")
            expect(page.locator("#status")).to_have_text("Your turn")
            yield log
        finally:
            person.resign()
        expect(page.locator("#status")).to_have_text("Game over")


def people_play(pool, game, seats):
    """The future log, and a queue of what the terminal is told."""
    told, settings = Queue(), match_settings(game, len(seats))
    return pool.submit(play_with_people, settings, seats, 1, told.put, told.put), told


def person(name):
    return HumanPlayer(name, TimeControl.parse("60s"))


def assert_legible(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert flaws(page) == [], width


def test_squadrons_table_follows_each_step_and_stays_to_be_scored(page):
    hands = [["I-16 #1", "I-16 #2", "Short Stirling #1"], ["Messerschmitt ME-109 #1", "VICTORY"]]
    position = json.dumps({"hands": hands, "stack": ["I-16 #3", "Mitsubishi 98 #1"]})
    rows, own = page.locator("#stage h4"), page.locator("[data-seat='0'] .card")
    with at_the_table(page, "squadron", options={"battles": 2}, position=position) as log:
        page.click("#stage [data-choice='Take 1']")
        expect(rows).to_contain_text(["Hand (4)", "Deck", "Stack (1)"])
        expect(page.locator("#stage .card", has_text="I-16 #3")).to_have_count(1)
        page.click("[data-choice='Lay down']")
        expect(rows).to_contain_text(["Hand (1)", "Laid down", "Deck"])
        page.click("[data-choice='Take back']")
        expect(page.locator("#stage [data-choice=Return]")).to_have_count(4)
        page.click("[data-choice='Lay down']")
        expect(page.locator("#stage [data-choice=Return]")).to_have_count(1)
        page.reload()
        expect(rows).to_contain_text(["Hand (1)", "Laid down", "Deck"])
        assert_legible(page)
        page.click("[data-choice=Return]")
        expect(page.locator("#present")).to_have_text("Continue")
        expect(page.locator(".remark")).to_have_text(
            [
                "Scores 15: 15 for 1 fighter squadron at 15, less 0 for an empty hand.",
                "Scores -5: 0 for no squadrons, less 5 for 2 cards in hand.",
            ]
        )
        page.click("#present")
        expect(own).to_have_count(7)
        page.click("text=Draw from the deck")
        expect(own).to_have_count(8)
        page.once("dialog", lambda dialog: dialog.accept())
        page.click("#resign")
        expect(page.locator("#over h2")).to_have_text("p1 wins")
    assert log.result().result.players[0].resigned and verify_log(log.result()) is None


def test_cards_stay_legible_on_a_full_table_and_grow_back(page, tmp_path):
    log = local_log("squadron", options={"battles": 2, "battle-turns": 30})
    (tmp_path / "m.xml").write_bytes(write_log(log))
    page.goto(write_replay(tmp_path / "m.xml", PageOptions()).as_uri() + "#turn=30")
    expect(page.locator("#caption")).to_contain_text("Battle 1 is over")
    assert_legible(page)
    card = page.locator("[data-seat='0'] .card").first
    crowded = card.bounding_box()["height"]
    page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_have_text("Battle 2")
    assert card.bounding_box()["height"] > 2 * crowded


def test_duck_chess_asks_for_each_step_and_finds_moves_by_their_names(page):
    position = "k7/1p5P/8/8/8/8/8/KQ6 w - - 0 1"
    asked, search = page.locator("#next-step"), page.get_by_label("Search the legal moves")
    with at_the_table(page, "chess/duck", position=position):
        expect(page.locator("h1")).to_contain_text("as White")
        search.fill("Qb8")
        expect(page.locator("#choices")).to_contain_text("No legal move matches “Qb8”")
        search.fill("Qb7")
        expect(page.locator(".moves button").first).to_contain_text("Queen on b1 takes")
        page.hover("[data-choice='b1b7,b7a7']")
        expect(page.locator(".arrow")).to_have_attribute("data-cells", "b1 b7")
        for cell, words in [("h7", "where it goes"), ("h8", "the duck"), ("a7", "from the list")]:
            page.click(f"[data-cell={cell}]")
            expect(asked).to_contain_text(words)
        assert_legible(page)
        page.click("button:has-text('becomes a knight')")
        expect(page.locator("[data-cell=h8] title")).to_have_text("h8: White knight")


def test_hexwar_is_in_words_and_an_earlier_turn_leads_back(page):
    with at_the_table(page, "hexwar"):
        expect(page.locator("#caption")).to_contain_text("White's turn 1, second action")
        page.click("button:has-text('Move Footsoldier from g10 to f10')")
        expect(page.locator("#caption")).to_contain_text("White's turn 2, first action")
        expect(page.locator("#status")).to_have_text("Your turn")
        assert_legible(page)
        page.click("#first")
        page.click("#forward")
        expect(page.locator("#status")).to_have_text("An earlier turn")
        expect(page.locator(".mark.from")).to_have_count(1)
        expect(page.locator("#choices")).to_be_hidden()
        page.click("text=Back to your turn")
        expect(page.locator("#choices")).to_be_visible()


def test_a_move_that_does_not_arrive_is_offered_again(tab):
    failures = [lambda route: route.abort(), lambda route: route.fulfill(status=500, body="No")]
    with at_the_table(tab, "tron", options={"size": 26}) as log:
        assert_legible(tab)
        for fail in failures:
            tab.route("**/choose", fail, times=1)
            with tab.expect_request("**/choose"):
                tab.keyboard.press("s")
            expect(tab.locator("#problem")).to_contain_text("did not reach the referee")
            expect(tab.locator("#status")).to_have_text("Your turn")
        tab.click("[data-choice=down]")
        expect(tab.locator("#said")).to_contain_text("Go down")
        expect(tab.locator("#problem")).to_be_hidden()
    assert log.result().result.turns == 1


def test_whole_games_from_the_keyboard(page):
    press = page.keyboard.press
    with at_the_table(page, "chess", position="7k/8/5K2/8/8/8/8/R7 w - - 0 1"):
        press("/")
        page.keyboard.type("Kg6\n")
        expect(page.get_by_label("Search the legal moves")).to_be_focused()
        page.locator("[data-cell=a1]").press("Enter")
        expect(page.locator(".cell.open:focus")).to_have_count(1)
        page.locator("[data-cell=a8]").press(" ")
        expect(page.locator("#over h2")).to_have_text("ada wins")
    with at_the_table(page, "squadron", options={"battles": 1, "battle-turns": 4}) as log:
        press("/")
        while (
            page.wait_for_selector("[data-choice]:focus, #over:visible").get_attribute("id") is None
        ):
            is_plan = page.locator("[data-choice='Take back']:focus").count()
            page.locator("[data-choice=Return]").first.press("Enter") if is_plan else press("Enter")
    assert log.result().result.turns == 4


def test_rules_mission_and_moves_are_shown_as_text(page, tmp_path):
    (tmp_path / "marked.py").write_text(OWN_GAME)
    triggers = Source("s.scm", f";; Title: T {MARKUP}\n;; Description: D {MARKUP}\n")
    with at_the_table(page, str(tmp_path / "marked.py"), (), triggers=triggers):
        page.click("summary:has-text('How to play')")
        expect(page.locator("#rules li")).to_have_text([MARKUP])
        for part in ("T", "D"):
            expect(page.locator("main")).to_contain_text(f"{part} {MARKUP}")
        expect(page.locator("[data-choice=go]")).to_have_text(MARKUP)
        page.click("[data-choice=go]")
        expect(page.locator("#over")).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0


def test_two_people_type_their_moves_in_one_step(page, monkeypatch):
    monkeypatch.setattr("referee.admin.web.seat.person._FAREWELL", 60)  # For bob to come back.

    def bid(text):
        page.get_by_label("Your move").fill(text)
        page.keyboard.press("Enter")

    with ThreadPoolExecutor(1) as pool:
        game = find_game(AUCTION, {"rounds": 1})
        log, told = people_play(pool, game, [person("ada"), person("bob")])
        ada, bob = (told.get(timeout=60).split()[-1] for _ in range(2))
        page.goto(bob)  # The later seat is asked without waiting for the earlier.
        bid("far more")
        expect(page.get_by_role("alert").last).to_contain_text("A bid is written")
        bid('{"bid": 1}')
        expect(page.locator("#status")).to_have_text("Waiting for the others")
        page.goto(ada)
        bid('{"bid": 2}')
        expect(page.locator("#said .part")).to_have_text(['ada {"bid": 2}', "bob Moves unseen"])
        page.click("[data-choice=keep]")
        expect(page.locator("#over h2")).to_have_text("ada wins")
        page.goto(bob)
        expect(page.locator("#said")).to_have_text("ada keep")
    assert log.result().result.turns == 2


def test_a_result_waits_for_its_person_and_outlasts_the_server(page):
    game = find_game("othello")
    broken = ProxyPlayer("broken", LocalBot(game, lapses={0: b"<OOPS/>\n"}))
    with ThreadPoolExecutor(1) as pool:
        log, told = people_play(pool, game, [person("ada"), broken])
        link, finished, waiting = (told.get(timeout=60) for _ in range(3))
        assert finished.result.players[1].foul and "Ctrl-C stops waiting" in waiting
        page.goto(link.split()[-1])
        expect(page.locator("#over h2")).to_have_text("ada wins")
        assert log.result(timeout=60) is finished
    page.reload()
    expect(page.locator("#over h2")).to_have_text("ada wins")
    expect(page.locator(".board .piece")).to_have_count(4)


def test_ctrl_c_ends_the_match_and_keeps_the_log(page, tmp_path):
    arguments = "human", "builtin:random", "--seed", 3, "--log", tmp_path / "m.xml"
    with served("play", "squadron", *arguments) as (process, link):
        page.goto(link)
        page.click("text=Draw from the deck")
        expect(page.locator("[data-choice=Return]")).to_have_count(8)
        process.send_signal(signal.SIGINT)
        expect(page.locator("#over")).to_contain_text("resigned")
        assert process.wait() == 130
    log = read_log((tmp_path / "m.xml").read_bytes(), "m.xml")
    assert log.result.turns == 1 and verify_log(log) is None
