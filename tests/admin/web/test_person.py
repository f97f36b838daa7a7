import json
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from random import Random

import pytest

from referee.admin.match.match import Match
from referee.admin.match.replay import verify_log
from referee.admin.match.settings import match_settings
from referee.admin.web.seat.person import HumanPlayer
from referee.admin.web.seat.play import play_with_people, seat_app
from referee.admin.web.server import serving
from referee.engine.files.errors import RefereeError
from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl
from referee.engine.registry import find_game
from referee.proxy.players.player import ProxyPlayer
from tests.pages import fetch
from tests.players import LocalBot, local_log

SECRET_GAME = """
import referee

class Guess(referee.BoardState):
    def __init__(self): self.said = []
    def to_move(self): return len(self.said) % 2
    def position(self): return " ".join(self.said)
    def view(self, seat): return " ".join(self.said[seat::2])
    def moves(self): return [["mine"], ["theirs"]][self.to_move()]
    def play(self, move): self.said.append(move)
    def outcome(self): return referee.Outcome.drawn("enough") if len(self.said) > 3 else None

class Secret(referee.BoardGame):
    name, hidden = "secret", True
    def start(self, seats, seed, position=None): return Guess()
"""


@contextmanager
def seated(name, bots=({},), options=None, clock="60s", **settings):
    """A person in seat 0, the match, and the log that it will give."""
    game, person = find_game(name, options), HumanPlayer("ada", TimeControl.parse(clock))
    others = [ProxyPlayer(f"p{at}", LocalBot(game, **bot)) for at, bot in enumerate(bots, 1)]
    match = Match(match_settings(game, len(bots) + 1, **settings), [person, *others], 1)
    observe = person.sit(match, 0)

    def play():
        log = match.run([observe])
        person.finish(log)
        person.wait_until_told()
        return log

    with ThreadPoolExecutor(1) as pool:
        yield person, match, pool.submit(play)


def prompts(person):
    version = 0
    while not (news := person.news(version, 0, 0)).get("ending"):
        version = news["version"]
        if news.get("prompt"):
            yield news["prompt"]
    person.told_ending()


def offers(prompt):
    return [
        (choice["label"], (prompt["id"], section, index))
        for section, listed in enumerate(prompt["sections"])
        for index, choice in enumerate(listed["choices"])
    ]


def test_no_run_of_clicks_in_squadron_is_a_foul():
    chance, taken = Random(1), set()
    options = {"battles": 6, "target": 10**6, "exchange": True}
    with seated("squadron", [{"greedy": True}] * 2, options) as (person, _, log):
        for prompt in prompts(person):
            kinds = {label.rstrip(" 0123456789"): address for label, address in offers(prompt)}
            weights = [1 if kind in ("Return", "Take back") else 2 for kind in kinds]
            (kind,) = chance.choices(list(kinds), weights)
            taken.add(kind)
            assert person.answer(*kinds[kind])
    assert [player.foul for player in log.result().result.players] == [None] * 3
    assert verify_log(log.result()) is None
    assert taken >= {
        *("Draw from the deck", "Take", "Lay down", "Take back", "Shoot down"),
        *("Call off the attack", "Exchange", "Return"),
    }


def test_a_person_can_go_out_with_no_card_to_return():
    position = json.dumps({"hands": [["I-16 #1", "I-16 #2"], ["VICTORY"]], "stack": ["I-16 #3"]})
    with seated("squadron", options={"battles": 1}, position=position) as (person, _, log):
        for prompt, label in zip(prompts(person), ("Take 1", "Lay down", "Go out"), strict=True):
            assert person.answer(*dict(offers(prompt))[label])
    assert [player.score for player in log.result().result.players] == [15, 0]


@pytest.mark.parametrize(
    ("game", "options"), [("chess/duck", {"max-plies": 4}), ("hexwar", {"turn-limit": 2})]
)
def test_a_board_offers_exactly_the_legal_moves(game, options):
    with seated(game, options=options) as (person, match, log):
        for prompt in prompts(person):
            moves = offers(prompt)
            assert [label for label, _ in moves] == list(match.state.moves())
            assert person.answer(*moves[-1][1])
    assert log.result().result.turns > 3 and not log.result().cases


def test_the_browser_is_sent_no_card_message_or_foul_of_another_seat():
    triggers = Source("s.scm", '(add-trigger (lambda () #t) (lambda () (add-message "psst") #f))')
    cheat = {"lapses": {3: b"<RET><VICTORY/><LIST/></RET>\n"}}
    options = {"battles": 1, "battle-turns": 2}
    with seated("squadron", [cheat, {}], options, triggers=triggers) as (person, match, log):
        face_up = match.game.start(3, 1).battle.stack[0]  # Whoever takes it, all have seen it.
        for prompt in prompts(person):
            battle, sent = match.state.battle, json.dumps(person.news(0, 0, 0))
            drawn = "Draw from the deck" not in sent
            hidden = [*battle.hands[1], *battle.hands[2], *battle.deck[drawn:]]
            assert [card for card in hidden if repr(card) in sent] in ([], [face_up])
            assert all(repr(card) in sent for card in battle.hands[0])
            person.answer(*offers(prompt)[-drawn][1])
    frames = person.news(0, 0, 0)["frames"]
    assert frames[0]["events"] == [(0, "message", "psst")]
    assert [set(f["foul"]) for f in frames if "foul" in f] == [{"kind", "rule", "summary", "turn"}]
    assert "You may use only" in log.result().result.players[1].foul.message


def test_a_hidden_board_game_keeps_the_others_moves(tmp_path):
    (tmp_path / "secret.py").write_text(SECRET_GAME)
    with seated(str(tmp_path / "secret.py")) as (person, _, _):
        for prompt in prompts(person):
            person.answer(*offers(prompt)[0][1])
    sent = json.dumps(person.news(0, 0, 0))
    assert "mine mine" in sent and "theirs" not in sent


def test_only_the_link_moves_and_only_among_the_choices():
    with seated("chess", time="1ms") as (person, _, log), serving(seat_app([person], "c")) as top:
        waiting = prompts(person)
        number = next(waiting)["id"]
        link = f"{top}/seat/{person.secret}/"

        def choose(at, prompt, section, choice, **headers):
            form = f"prompt={prompt}&section={section}&choice={choice}".encode()
            status, body = fetch(f"{at}choose", form, **headers)
            return json.loads(body)["taken"] if status == 200 else status

        for other in (f"{top}/", f"{top}/seat/guess/", f"{top}/seat/%C3%A9/"):
            assert (fetch(other)[0], fetch(f"{other}news")[0]) == (404, 404)
            assert choose(other, number, 1, 0) == 404
        assert choose(link, number, 1, 0, Host="elsewhere.example") == 403
        for slip in ((number - 1, 0, 0), (number, 0, 20), (number, -1, 0), (number, "x", "")):
            assert choose(link, *slip) is False
        assert choose(link, number, 0, 0) is True
        assert choose(link, number, 0, 0) is False
        assert fetch(f"{top}/seat/guess/resign", b"")[0] == 404
        assert fetch(f"{link}resign", b"")[0] == 200
        list(waiting)
    assert log.result().result.reason == "seat 0 resigned"


def test_a_wrong_link_says_what_to_do():
    answer = seat_app([], "chess").test_client().get("/seat/cut-short/")
    assert answer.status_code == 404 and "Open the whole link" in answer.text


def test_a_persons_own_clock_runs_from_when_they_open_the_link():
    with seated("chess", clock="50ms") as (person, _, log):
        assert not wait([log], timeout=0.6).done
        assert all(prompt["seconds"] <= 0.05 for prompt in prompts(person))
        assert log.result().result.players[0].foul.rule == "timeout"
    assert verify_log(log.result()) is None


def test_a_person_who_never_comes_is_not_waited_for_for_ever(monkeypatch):
    monkeypatch.setattr("referee.admin.web.seat.person._ARRIVAL", 0.05)
    with seated("chess", clock="50ms") as (_, _, log):
        assert log.result().result.players[0].foul.rule == "timeout"


@pytest.mark.parametrize(
    ("method", "error"),
    [
        ("def score(self, seat): return float('nan')", "cannot be stored: nan"),
        ("def picture(self, seat=None): __import__('time').sleep(10)", "secret is stuck: picture"),
    ],
)
def test_a_faulty_game_is_caught_with_people_at_the_table(tmp_path, monkeypatch, method, error):
    monkeypatch.setattr("referee.admin.match.watchdog.PATIENCE", 0.3)
    monkeypatch.setattr("referee.admin.web.seat.person._ARRIVAL", 0)
    (tmp_path / "g.py").write_text(SECRET_GAME.replace("def play", f"{method}\n    def play"))
    settings = match_settings(find_game(str(tmp_path / "g.py")), 2)
    people = [HumanPlayer(name, TimeControl.parse("1ms")) for name in ("ada", "bob")]
    with pytest.raises(RefereeError, match=error):
        play_with_people(settings, people, 1, print)


@pytest.mark.parametrize("sent", [b"<RESIGN/>", b'<RESIGN by="person"/>'])
def test_a_bot_cannot_resign_from_squadron_as_a_person_can(sent):
    log = local_log("squadron", [{"lapses": {2: sent}}, {}])
    offender = log.result.players[0]
    assert (offender.foul.rule, offender.foul.turn > 0) == ("unknown-message", True)
    assert not offender.resigned and verify_log(log) is None
