import json

import pytest

from referee.admin.match.log_xml import write_log
from referee.admin.match.match import Match
from referee.admin.match.settings import match_settings
from referee.admin.web.rendering import packed
from referee.admin.web.replay.frames import Replay
from referee.admin.web.replay.page import replay_data
from referee.admin.web.replay.privacy import Privacy
from referee.admin.web.replay.sounds import find_sounds, scenario_folder
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.single import write_replay
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.registry import find_game
from referee.proxy.players.player import ProxyPlayer
from tests.admin.match.test_kinds import AUCTION, Bot, edited, saying
from tests.pages import replay_in
from tests.players import CONNECT_FOUR, local_log
from tests.support import referee

WAV = b"RIFF\0\0\0\0WAVEfmt "


def rows_of(data, frame, view):
    things = data["things"]
    rows = (things[row] for row in things[data["frames"][frame]["views"][view]][2])
    return [
        (label, seat, [things[c][0] for g in groups for c in g]) for label, groups, seat in rows
    ]


def test_a_seats_view_hides_the_other_hands():
    data = replay_data(local_log("squadron", [{}] * 3, options={"battles": 1}), Privacy())
    assert data["viewers"] == [None, 0, 1, 2]
    for frame in range(len(data["frames"])):
        for view, seen in enumerate(([0, 1, 2], [0], [1], [2])):
            hands = [row for row in rows_of(data, frame, view) if row[0].startswith("Hand")]
            assert len(hands) == 3
            assert all(bool(title) == (seat in seen) for _, seat, hand in hands for title in hand)


def test_a_long_war_stays_small():
    log = local_log("squadron", options={"battles": 12, "target": 10**6})
    assert log.result.turns > 500
    assert len(packed(replay_data(log, Privacy()))) < 100 * log.result.turns


def test_a_foul_is_shown_as_the_bot_saw_it_and_then_play_goes_on():
    bots = [{}, {"lapses": {4: b"<PASS/>\n"}}, {}]
    data = replay_data(local_log("squadron", bots, options={"battles": 1}), Privacy())
    at = next(at for at, frame in enumerate(data["frames"]) if "foul" in frame)
    foul = data["frames"][at]["foul"]
    assert (foul["rule"], foul["evidence"]) == ("unknown-message", "<PASS/>")
    assert [(mine, text[:6]) for mine, text in foul["exchange"]] == [
        (False, "<TURN>"),
        (True, "<PASS/"),
    ]
    assert 1 in [seat for _, seat, _ in rows_of(data, at, 0)]
    assert data["frames"][at + 1]["out"] == [1] and "seat" not in data["frames"][at + 1]
    assert [frame["turn"] for frame in data["frames"][at - 1 : at + 3]] == [3, 3, 3, 4]
    assert foul["turn"] == 4


def test_fouls_before_play_follow_the_start():
    data = replay_data(local_log("chess", [{"lapses": {0: b"<TRUE/>\n"}}] * 2), Privacy())
    assert [(f.get("seat"), "foul" in f) for f in data["frames"]] == [
        (None, False),
        (0, True),
        (1, True),
    ]


def test_a_move_is_explained_from_the_position_before_it():
    log = local_log(
        "chess",
        [{"lapses": {2: b'<MOVE text="a7b8n"/>\n'}}, {}],
        options={"max-plies": 1},
        position="1r2k3/P7/8/8/8/8/7P/4K3 w - - 0 1",
    )
    data = json.loads(json.dumps(replay_data(log, Privacy())))
    frame, things = data["frames"][1], data["things"]
    assert "pawn on a7 takes the rook" in frame["words"]
    assert frame["marks"] == {"a7": "from", "b8": "hit"}
    assert {things[p][0]: things[p][2] for p in things[frame["views"][0]][1]}["b8"] == "knight"


def test_only_audio_files_in_the_folder_itself_are_sounds(tmp_path):
    (folder := tmp_path / "scenario").mkdir()
    for path in (folder / "Horn.WAV", folder / "notes.txt", tmp_path / "outside.wav"):
        path.write_bytes(WAV)
    (folder / "fake.wav").write_text("the answers to the exam")
    (folder / "link.wav").symlink_to(tmp_path / "outside.wav")
    names = ["horn.wav", "horn", "notes.txt", "fake.wav", "link.wav", "../outside.wav", "no\0"]
    assert list(find_sounds(folder, [*names, str(tmp_path / "outside.wav")])) == names[:2]


def test_a_folder_is_the_scenarios_only_if_it_holds_the_same_file(tmp_path):
    (tmp_path / "s.scm").write_text("; one")
    assert scenario_folder(Source("s.scm", "; one"), None, tmp_path) == tmp_path
    assert scenario_folder(Source("s.scm", "; another"), None, tmp_path) is None
    assert scenario_folder(Source("s.scm", "; one"), tmp_path / "x/s.scm") == tmp_path / "x"


def test_an_edited_log_is_refused(tmp_path):
    xml = write_log(local_log("chess", options={"max-plies": 4}))
    (tmp_path / "m.xml").write_bytes(xml.replace(b'name="p0"', b'name="me"'))
    with pytest.raises(InputError, match="edited"):
        write_replay(tmp_path / "m.xml", PageOptions())


def test_a_users_own_game_needs_its_file(tmp_path):
    (log := tmp_path / "m.xml").write_bytes(write_log(local_log(CONNECT_FOUR)))
    assert "connect-four" in referee("report", log, status=2).stderr
    assert str(tmp_path / "m.html") in referee("report", log, "--game", CONNECT_FOUR).stdout
    assert replay_in((tmp_path / "m.html").read_text())["game"] == "connect-four"


def test_a_person_cannot_count_the_moves_that_a_bot_would_not_be_told_of(tmp_path):
    secretive = edited(tmp_path, AUCTION, 'None if move.startswith("{") else move', "None")
    game = find_game(secretive)
    bots = [Bot(game, 0, [], **saying(*['{"bid": 0}'] * 3)), Bot(game, 1, [])]
    match = Match(match_settings(game, 2), [ProxyPlayer("p", bot) for bot in bots], 1)
    shown = Replay(match, 0)
    assert match.run([shown.observe]).result.turns == 6  # Seat 1 decides on each of three lots.
    assert [frame["turn"] for frame in shown.frames] == [0, 1, 1, 2, 2, 3, 4]
    assert [frame.get("seat") for frame in shown.frames] == [None] * 6 + [1]
