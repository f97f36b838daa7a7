"""The pages in real Chromium. Any console message, script error or outside request fails a test."""

import re
import wave

import pytest
from playwright.sync_api import expect

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import load_case
from referee.admin.match.events import Moved
from referee.admin.match.log_xml import write_log
from referee.admin.match.replay import replay
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.single import write_replay
from referee.admin.web.report.site import write_site
from referee.engine.files.text import read_source
from referee.proxy.protocol.rules import CRASHED, TIMEOUT
from tests.admin.web.contests import played
from tests.admin.web.legibility import flaws
from tests.pages import MARKUP, named_log, open_contest, served, stored_contest
from tests.players import CONNECT_FOUR, local_log

BOTS = {
    "ada": {"greedy": True, "seconds": 0.5},
    "bob": {"lapses": {4: b"<PASS/>\n"}},
    "cy": {"seconds": 5.0, "lapses": {2: TIMEOUT.broken("No answer came.")}},
}
SHORT = {"max-plies": 6}
SCENARIO = f""";; Title: The horn
;; Description: Wait for it.
(add-trigger (lambda () #t) (lambda () (action-set-timer 90 0) (action-start-timer) #f))
(define plies 0)
(add-trigger (lambda () (set! plies (+ plies 1)) (= plies 3))
             (lambda () (add-message "{MARKUP}") (play-file "horn.wav") #f))
"""


def open_replay(page, folder, log, at="", **options):
    (folder / "match.xml").write_bytes(write_log(log))
    page.goto(write_replay(folder / "match.xml", PageOptions(**options)).as_uri() + at)
    expect(page.locator("#turn")).not_to_be_empty()


def texts(page, *selectors):
    """The text of every element that each selector finds, in one call to the browser."""
    script = "all => all.map(s => [...document.querySelectorAll(s)].map(e => e.textContent))"
    return page.evaluate(script, list(selectors))


def test_from_the_standings_to_a_foul_and_its_case(page, tmp_path):
    site = write_site(stored_contest(tmp_path / "out", BOTS), PageOptions(), pytest.fail)
    page.goto(site.front_page.as_uri())
    expect(page.locator("#standings tbody th")).to_have_text(["ada", "bob", "cy"])
    for row in page.locator("#standings tbody tr").all():
        bar, dot = (row.locator(part).bounding_box() for part in (".whisker", ".dot"))
        assert bar["x"] < dot["x"] + dot["width"] / 2 < bar["x"] + bar["width"]
    expect(page.locator("#kinds b")).to_have_text(["0", "2", "4"])
    page.click("text=Cross-table")
    expect(page.locator("#cross tbody tr").nth(1).locator("td")).to_have_text(
        ["0–0–2", "", "2–0–0"]
    )
    heads, cells = (
        page.locator(f"#cross {part} tr").first.locator("> *") for part in ("thead", "tbody")
    )
    assert [c.bounding_box()["x"] for c in cells.all()] == [
        head.bounding_box()["x"] for head in heads.all()
    ]
    page.click("#cross a:has-text('cy')")
    expect(page.locator("#times .late")).to_have_count(4)
    expect(page.locator("#times text.limit")).to_have_text("Limit 5 s")
    page.click("nav >> text=Fouls")
    page.click("#unknown-message a.replay")
    expect(page.locator("#evidence")).to_have_text("<PASS/>")
    expect(page.locator(".exchange pre")).to_contain_text(["<TURN>", "<PASS/>"])
    expect(page.locator("#over h2")).to_have_text("ada wins")
    page.keyboard.press("Home")
    expect(page.locator("#foul")).to_be_hidden()
    page.click("#to-foul")
    with page.expect_download() as download:
        page.click("#case")
    assert download.value.suggested_filename == "bob-unknown-message.xml"
    assert judge_script(load_case(download.value.path())).status == "pass"


def test_every_page_can_be_read_from_a_phone_to_a_projector(page, tmp_path):
    first = "a_very_long_name_" * 3
    bots = {first: BOTS["ada"], "bob": BOTS["bob"], "cy": BOTS["cy"]}
    by_score = {"game": "dilemma", "options": {"rounds": 3}, "rounds": 2}
    pages = []
    for name, keys in (("scores", by_score), ("knockout", {"format": "knockout"})):
        write_site(played(tmp_path / name, bots, **keys), PageOptions(), pytest.fail, 1)
        site = tmp_path / name / "report"
        pages += [site / "index.html", site / "fouls.html", *site.glob("bots/bob*")]
        pages += [*site.glob("matches/*"), site / "table.html"]
    for path in pages:
        page.goto(f"{path.as_uri()}#foul")
        if path.parent.name == "matches":
            expect(page.locator("#foul")).to_be_visible()
        for width in (320, 950, 1920):
            page.set_viewport_size({"width": width, "height": 700})
            assert flaws(page) == [], (path, width)
    expect(page.locator(".bracket h2")).to_have_text(["Stage 1", "Final"])
    expect(page.locator(".champion a")).to_have_text(first)
    page.add_style_tag(content="h1 { font-size: 9px } .tie { width: 3em; overflow: hidden }")
    assert {fault.partition(":")[0] for fault in flaws(page)} == {"9.0 px", "cut off"}


def five_seats():
    """One foul before play and two in one turn, and then the others fight two battles."""
    lapses = [{}, {0: b"<TRUE/>\n"}, {4: b"<PASS/>\n"}, {4: b"no\n"}, {}]
    bots = {f"p{seat}": {"lapses": own} for seat, own in enumerate(lapses)}
    return named_log("squadron", bots, options={"battles": 2, "battle-turns": 7})


def test_every_frame_has_an_address_that_reopens_it(page, tmp_path):
    open_replay(page, tmp_path, five_seats())
    seen = page.evaluate("""async () => {
        const [turn, scrub, said, forward] = ["turn", "scrub", "said", "forward"].map(byId);
        const now = () => [turn.hash, scrub.value, turn.text, said.textContent];
        const stepped = [now()], reopened = [];
        while (forward.ariaDisabled === "false") stepped.push((forward.click(), now()));
        await pause(2 * ADDRESS_REST);
        for (const [hash] of stepped) {
            location.hash = hash;
            await new Promise((done) => addEventListener("hashchange", done, { once: true }));
            reopened.push(now());
        }
        return { stepped, reopened };
    }""")
    assert seen["reopened"] == seen["stepped"]
    addresses, _, counters, said = zip(*seen["stepped"], strict=True)
    assert {"#foul=1", "#foul=2", "#foul=3"} < set(addresses) and "A new deal " in said
    turns = [int(address[6:].split("&")[0]) for address in addresses if "turn=" in address]
    assert turns == sorted(turns) and counters[-1] == f"Turn {turns[-1]} of {turns[-1]}"
    expect(page.locator("#over")).to_contain_text(f"after {turns[-1]} turns")
    expect(page.locator("#over .bad")).to_have_text(
        ["Foul: malformed-xml", "Foul: unknown-message", "Foul: out-of-order"]
    )
    scored = addresses[said.index("A new deal ") - 1]
    page.goto("about:blank")
    page.goto((tmp_path / "match.html").as_uri() + scored)
    expect(page.locator("#stage")).to_contain_text("Scores ")


def test_on_a_phone_the_reason_for_a_foul_comes_into_view(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 640})
    open_replay(page, tmp_path, five_seats(), "#turn=3")
    page.mouse.wheel(0, 900)
    page.click("#to-foul")
    expect(page.locator("#foul .lines")).to_be_in_viewport(ratio=0.9)


def test_a_replay_works_from_the_keyboard_and_its_address_keeps_up(page, tmp_path):
    open_replay(page, tmp_path, local_log("chess", options={"max-plies": 40}))
    page.keyboard.press("r")
    assert page.evaluate("location.hash") == "#turn=0&flip"
    page.reload()
    expect(page.locator("#flip")).to_have_attribute("aria-pressed", "true")
    page.focus("#rules summary")
    page.keyboard.press("Enter")
    expect(page.locator("#rules li").first).to_be_visible()
    for key in ("Tab", "ArrowRight", "Enter", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#moves a").nth(2)).to_be_focused()
    page.focus("#last")
    page.keyboard.press("Enter")
    expect(page.locator("#last")).to_be_focused()
    page.select_option("#speed", "250")
    page.click("#play")
    page.wait_for_url(re.compile(r"#turn=([1-9]|[12]\d)&flip"))
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")


def test_each_turn_shows_what_its_bot_wrote(page, tmp_path):
    log = local_log("chess", [{"lapses": {3: b"no\n"}}, {}])
    turns = {0: [(0, 3), (1, 4), (3, 4)], 1: [(2, 4)]}
    log = log._replace(stderr={0: "hi\none\nbad\n", 1: "two\n"}, stderr_turns=turns, debugged=(0,))
    open_replay(page, tmp_path, log, stderr=True)
    expect(page.locator(".heading .badge")).to_have_text("Debug match")
    for text in ("hi", "one", "two", "bad"):
        expect(page.locator("#output pre")).to_have_text([text])
        page.keyboard.press("ArrowRight")
    expect(page.locator("#turn")).to_have_text("After turn 2 of 2")
    open_replay(page, tmp_path, log, "#foul")
    page.reload()
    expect(page.locator("#foul")).to_be_visible()
    expect(page.locator("#output")).to_be_hidden()


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("chess/capablanca", 2, SHORT),
        ("chess/troitzky", 2, SHORT),
        ("chess/glinski", 2, SHORT),
        ("chess/sternhalma", 6, SHORT | {"players": 6}),
        ("chess/fourplayer", 4, SHORT),
        ("chess/duck", 2, SHORT),
        ("hexwar", 2, {"turn-limit": 2}),
        pytest.param(CONNECT_FOUR, 2, {}, id="connect-four"),
    ],
)
def test_each_step_draws_the_engines_position(page, tmp_path, game, seats, options):
    log = local_log(game, [{}] * seats, options=options)
    open_replay(page, tmp_path, log, plugin=CONNECT_FOUR)
    match = replay(log)
    before = match.state.copy()
    for event in match.events():
        if isinstance(event, Moved) and event.answer.turn < 4:
            page.keyboard.press("ArrowRight")
            picture, note = match.state.picture(), before.explain(event.ply.words())
            before = match.state.copy()
            cells, pieces, marks = texts(page, ".cell title", ".board .piece", ".board .mark")
            titles = dict(title.partition(":")[::2] for title in cells)
            assert titles.keys() == {cell.name for cell in picture.cells}
            assert all(piece.name in titles[piece.cell] for piece in picture.pieces)
            assert len(pieces) == len(picture.pieces)
            assert len(marks) == len(note.marks)
            expect(page.locator("#said")).to_contain_text(note.description, ignore_case=True)
    assert page.locator("#legend dd").count() == len(picture.legend)
    page.keyboard.press("End")
    unit = "move" if game == "hexwar" else "turn"  # Hexwar's turns are several moves each.
    expect(page.locator("#over")).to_contain_text(f"after {log.result.turns} {unit}s")
    assert flaws(page) == []


def test_squadron_by_link_scrub_play_and_seat(page, tmp_path):
    log = local_log("squadron", options={"battles": 1, "battle-turns": 12})
    open_replay(page, tmp_path, log, "#turn=5")
    expect(page.locator("#turn")).to_have_text("Turn 5 of 12")
    assert page.locator(".zone[data-seat] .card.down").count() == 0
    page.select_option("#viewer", index=2)
    assert page.locator("[data-seat='0'] .card.down").count() > 0
    assert page.locator("[data-seat='1'] .card.down").count() == 0
    page.fill("#scrub", "9")
    page.wait_for_url("**#turn=9&seat=1")
    page.reload()
    expect(page.locator("#turn")).to_have_text("Turn 9 of 12")
    expect(page.locator("#viewer")).to_have_value("Seen by p1")
    page.select_option("#speed", "80")
    page.keyboard.press(" ")
    expect(page.locator("#over")).to_contain_text("after 12 turns")
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_six_hands_fit_a_projector(page, tmp_path):
    page.set_viewport_size({"width": 1920, "height": 1080})
    log = local_log("squadron", [{}] * 6, options={"battles": 1, "battle-turns": 30})
    open_replay(page, tmp_path, log, "#turn=29")
    for seat in range(6):
        expect(page.locator(f".zone[data-seat='{seat}']")).to_be_in_viewport(ratio=1)


def test_partners_are_not_shown_as_opponents(page, tmp_path):
    open_replay(page, tmp_path, local_log("chess/doubles", [{}] * 4, options=SHORT))
    expect(page.locator("h1")).to_have_text("p0 & p2 v p1 & p3")


def test_a_fouls_command_names_the_users_own_game(page, tmp_path):
    log = local_log(CONNECT_FOUR, [{"lapses": {2: b"<PASS/>\n"}}, {}])
    open_replay(page, tmp_path, log, "#foul", plugin=CONNECT_FOUR)
    expect(page.locator("#foul code")).to_contain_text(".xml --game connect_four.py --player BOT")


def test_a_scenarios_messages_timers_and_sounds_and_the_clocks(page, tmp_path):
    (tmp_path / "story.scm").write_text(SCENARIO)
    with wave.open(str(tmp_path / "horn.wav"), "wb") as horn:
        horn.setparams((1, 1, 8000, 0, "NONE", ""))
        horn.writeframes(bytes(80))
    triggers = read_source(tmp_path / "story.scm")
    log = local_log("chess", [{"seconds": 4}] * 2, options=SHORT, triggers=triggers, time="30s+1s")
    open_replay(page, tmp_path, log, "#turn=1")
    page.evaluate("""() => {
        const play = Audio.prototype.play;
        Audio.prototype.play = function () {
            const playing = play.call(this);
            playing.then(() => document.body.dataset.played = this.duration);
            return playing;
        };
    }""")
    expect(page.locator("#scenario")).to_be_hidden()
    expect(page.locator("#mission")).to_have_text("The horn Wait for it.")
    expect(page.locator(".clock .strong")).to_have_text(["23 s left", "26 s left"])  # START too.
    page.click("#forward")
    expect(page.locator(".timer").first).to_have_text("Timer 1:28 ↓")
    expect(page.locator("#events .lines")).to_have_text([MARKUP, "♪ horn.wav"] * 2)
    expect(page.locator("body")).to_have_attribute("data-played", "0.01")


def test_markup_stays_text(page, tmp_path):
    crash = CRASHED.broken(f"{MARKUP}\n{MARKUP}")
    bots = {MARKUP: {"lapses": {2: f"{MARKUP}\n".encode()}}, "b": {"lapses": {2: crash}}}
    folder = stored_contest(tmp_path / "out", bots, MARKUP)
    write_site(folder, PageOptions(stderr=True), pytest.fail)
    for path in (folder / "report").rglob("*.html"):
        page.goto(f"{path.as_uri()}#foul")
        if path.parent.name == "matches":
            expect(page.locator("#stderr pre")).to_have_text([MARKUP] * 2)
            expect(page.locator("#foul")).to_contain_text("<img src=x")
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0
    open_replay(page, tmp_path, named_log("squadron", bots), "#foul")
    expect(page.locator("h1")).to_have_text(f"{MARKUP} v b")


def test_watch_follows_a_running_contest(page, tmp_path):
    folder = tmp_path / "out"
    with open_contest(folder, BOTS) as play, served("watch", folder) as (_, address):
        page.goto(address)
        expect(page.locator("#state")).to_contain_text("Running")
        play("cy", "bob")
        expect(page.locator("#standings tbody th")).to_have_text(["bob", "ada", "cy"])
        page.focus("#standings a:has-text('cy')")
        play("ada", "bob")
        expect(page.locator("#standings tbody th")).to_have_text(["ada", "bob", "cy"])
        expect(page.locator("#standings a:has-text('cy')")).to_be_focused()
        expect(page.locator("#latest a")).to_have_text(["4", "3", "2", "1"])
        page.click("#latest a")
        expect(page.locator("#turn")).to_contain_text("Turn 0")
        page.click("#to-foul")
        expect(page.locator("#foul h2")).to_contain_text("unknown-message")
