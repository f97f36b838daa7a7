import csv
import json
import os
import re
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from queue import SimpleQueue

import pytest

from referee import read_standings
from referee.admin.contest.hosted.run import Hosting, host_contest
from referee.admin.contest.hosted.start import read_start
from referee.admin.contest.hosted.tokens import load_tokens
from referee.admin.contest.setup import read_contest
from referee.admin.contest.store.results import Results
from referee.admin.contest.verify import verify_logs
from referee.admin.progress import Reporter
from referee.engine.files.errors import InputError
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder, MissingToolchain
from referee.proxy.kits import LANGUAGES, write_kit
from referee.proxy.players import lobby
from tests.players import CONNECT_FOUR
from tests.support import REFEREE, referee


def serve(site, *flags):
    server = site.start("serve", site.file, "--out", site.out, "--port", 0, "--json", *flags)
    line = server.stderr.readline()
    assert "Listening" in line, line
    return server, int(re.search(r":(\d+) ", line)[1])


def host(site, tokens=None, wait="5min", start=None, quorum=None, reopen=False):
    """As `serve`, but on a thread. Gives a function that waits for the standings, and the port."""
    notices = SimpleQueue()
    hosting = Hosting("127.0.0.1", 0, None, tokens, wait, read_start(start, quorum), reopen)
    arguments = read_contest(site.file), site.out, hosting, Reporter(notices.put)
    (thread := threading.Thread(target=host_contest, args=arguments, daemon=True)).start()
    line = notices.get(timeout=60)
    assert "Listening" in line, line

    def standings():
        thread.join()
        summary = read_standings(site.out)
        assert summary["finished"] and not summary["errors"]
        return summary

    return standings, int(re.search(r":(\d+) ", line)[1])


def call(port, attributes):
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    connection.sendall(f"<REGISTER {attributes}/>".encode())
    with connection:
        return connection.makefile("rw", buffering=1)


def keep_playing(port, attributes, move):
    """Connects again after each match, until the server has gone."""

    def play():
        with suppress(OSError):
            for _ in range(100):
                with call(port, attributes) as wire:
                    while line := wire.readline():
                        if not line.startswith(("<TRUE", "<TEND", "<FALSE", "<CH", "<CO", "<TI")):
                            wire.write(move if line.startswith("<TURN") else "<TRUE/>\n")

    threading.Thread(target=play, daemon=True).start()


def test_tokens_say_who_plays_and_an_absent_player_forfeits(site):
    site.write_chess(players=["ada", "=bob", "cy"], rounds=2)
    server, port = serve(site, "--tokens", site.folder / "tokens.csv", "--wait", "3s")
    with (site.folder / "tokens.csv").open() as file:
        tokens = {row["name"]: row["token"] for row in csv.DictReader(file)}
    for impostor in ('name="ada"', 'name="ada" token="guessing"'):
        with call(port, impostor) as wire:
            assert wire.readline().startswith("<FALSE")
    with call(port, f'name="x" token="{tokens["ada"]}"') as stale:
        assert stale.readline() == "<TRUE/>\n"
        keep_playing(port, f'name="cy" token="{tokens["ada"]}"', "<RESIGN/>\n")
        assert "connected again" in stale.readline()
    keep_playing(port, 'name="{}"'.format(tokens["'=bob"]), "<WHAT/>\n")
    summary = json.loads(server.communicate()[0])
    assert {
        row["name"]: (row["played"], row["wins"], row["fouls"]) for row in summary["standings"]
    } == {
        "ada": (8, 6, 0),
        "=bob": (8, 6, 2),
        "cy": (8, 0, 8),
    }
    assert [problem for _, problem in verify_logs(site.out)] == [None] * 12
    with Results(site.out) as results:
        logs = b"".join(results.log(match.id) for match in results.matches()).decode()
    assert "did not connect within 3s" in logs
    assert not any(token in logs for token in tokens.values())


@pytest.mark.parametrize("keys", [{"game": "squadron"}, {"game": CONNECT_FOUR, "options": {}}])
def test_the_starter_kits_play_under_their_tokens(site, keys):
    builder, kits, game = BotBuilder("none"), {}, keys["game"]
    for language in LANGUAGES:
        write_kit(language, site.folder / language, find_game(game), game)
        with suppress(MissingToolchain):
            kits[language] = builder.prepare_folder(site.folder / language)
    if len(kits) < 2:
        pytest.skip("only one language is installed")
    site.write(players=list(kits), format="swiss", rounds=1, **keys)
    standings, port = host(site, site.folder / "tokens.csv")
    tokens = load_tokens(site.folder / "tokens.csv", list(kits))

    def play_both_seats(token):
        env = {"REFEREE_HOST": "127.0.0.1", "REFEREE_PORT": str(port), "REFEREE_TOKEN": token}
        env["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # A short life.
        command = kits[tokens[token]].command
        argv = [word.format(heap=64, scratch=site.folder, port=port) for word in command.argv]
        for _ in range(2):
            subprocess.run(argv, cwd=command.folder, env=os.environ | env, timeout=120)

    with ThreadPoolExecutor(len(kits)) as students:
        list(students.map(play_both_seats, tokens))
    summary = standings()
    assert (summary["matches"], summary["fouls"]) == (len(kits) // 2 * 2, 0)


def test_a_contest_file_without_a_folder_is_not_taken_for_rules(site):
    site.write()
    assert "--out DIR" in referee("serve", site.file, status=2).stderr


def test_a_hosted_contest_takes_no_roster(site):
    site.write(players=["ada", "bob"], roster="class.csv")
    refusal = referee("serve", site.file, "--out", site.out, "--port", 0, status=2).stderr
    assert "'roster' is for submissions" in refusal


def test_plain_register_enters_the_first_comers_and_no_deal_is_shown_twice(site):
    site.write(players=None, rounds=2)
    server, port = serve(site, "--players", 2)
    for name in ("ada", "bob"):
        with call(port, f'name="{name}"') as wire:
            assert wire.readline() == "<TRUE/>\n"
        keep_playing(port, f'name="{name}"', "<WHAT/>\n")
    assert json.loads(server.communicate()[0])["matches"] == 4
    assert len({match["seed"] for match in site.matches()}) == 4
    site.write(players=["ada=builtin:random", "bob=builtin:random"], rounds=2)
    assert "hosted by `serve`" in site.refusal()


def test_nobody_forfeits_while_nobody_is_connected(site):
    site.write_chess(players=["ada", "bob"])
    standings, port = host(site, wait="1ms")
    time.sleep(1)
    assert site.stored() == 0
    keep_playing(port, 'name="ada"', "<RESIGN/>\n")
    assert standings()["matches"] == 2


def fouls_of(summary):
    return {row["name"]: row["fouls"] for row in summary["standings"]}


def test_one_who_comes_early_makes_nobody_forfeit(site):
    site.write_chess(players=["ada", "bob", "cy"])
    standings, port = host(site, wait="700ms")
    keep_playing(port, 'name="ada"', "<RESIGN/>\n")
    time.sleep(1.5)
    assert site.stored() == 0
    for name in ("bob", "cy"):
        keep_playing(port, f'name="{name}"', "<RESIGN/>\n")
    assert fouls_of(standings()) == {"ada": 0, "bob": 0, "cy": 0}


@pytest.mark.parametrize("start", [{"quorum": 3}, {"start": "1h", "quorum": 3}])
def test_no_match_is_played_before_the_quorum(site, start):
    site.write_chess(players=["ada", "bob", "cy"])
    standings, port = host(site, **start)
    for name in ("ada", "bob", "cy"):
        time.sleep(0.3)
        assert site.stored() == 0
        keep_playing(port, f'name="{name}"', "<RESIGN/>\n")
    assert standings()["matches"] == 6


def test_matches_forfeited_for_absence_can_be_reopened(site):
    site.write_chess(players=["ada", "bob", "cy"])
    standings, port = host(site, wait="1ms", start="300ms")
    keep_playing(port, 'name="ada"', "<RESIGN/>\n")
    assert fouls_of(standings()) == {"ada": 0, "bob": 4, "cy": 4}
    standings, port = host(site, reopen=True)
    for name, move in {"ada": "<RESIGN/>\n", "bob": "<RESIGN/>\n", "cy": "<WHAT/>\n"}.items():
        keep_playing(port, f'name="{name}"', move)
    played = standings()
    assert (played["matches"], fouls_of(played)) == (6, {"ada": 0, "bob": 0, "cy": 2})
    assert host(site, reopen=True)[0]()["standings"] == played["standings"]  # Real fouls stay.


def test_a_contest_starts_on_the_operators_word(site):
    site.write_chess(players=["ada", "bob"])
    command = [REFEREE, "serve", site.file, "--out", site.out, "--port", "0", "--start", "manual"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as server:
        port = int(re.search(r":(\d+) ", server.stderr.readline())[1])
        for name in ("ada", "bob"):
            keep_playing(port, f'name="{name}"', "<RESIGN/>\n")
        assert any("Connected: 2 of 2" in line for line in server.stderr)
        assert site.stored() == 0
        server.communicate("\n")
    assert (server.returncode, site.stored()) == (0, 2)


def test_the_time_to_start_is_read_as_people_write_it():
    assert read_start("2027-03-01 14:00+02:00", None).at.timestamp() == 1803902400
    assert f"{read_start('9:30', None).at:%H:%M:%S}" == "09:30:00"
    for text in ("tomorrow", "2027-03-01", "25:00"):
        with pytest.raises(InputError, match="--start cannot be"):
            read_start(text, None)


def test_a_crowd_from_one_address_pushes_out_only_its_own(monkeypatch):
    monkeypatch.setattr(lobby, "MAX_UNREGISTERED", 4)
    with closing(lobby.Lobby("127.0.0.1", 0, 60, lambda hello: None)) as door:
        callers = []
        for source in ["127.0.0.2"] + ["127.0.0.1"] * 6:
            callers.append(socket.create_connection(("127.0.0.1", door.port), 30, (source, 0)))
            door.poll(30)
        assert b"too many callers" in callers[1].recv(200)
        callers[0].sendall(b'<REGISTER name="slow"/>')
        door.poll(30)
        assert door.waiting() == ["slow"]
    for caller in callers:
        caller.close()


def test_an_empty_file_of_tokens_is_filled_in_and_kept_private(tmp_path):
    (path := tmp_path / "tokens.csv").touch()
    (token,) = load_tokens(path, ["ada"])
    assert path.read_text() == f"name,token\nada,{token}\n"
    assert path.stat().st_mode & 0o077 == 0


def test_a_file_of_tokens_is_completed_and_checked(tmp_path):
    path = tmp_path / "tokens.csv"
    path.write_text(
        "Token;Name;Room\r\n\r\n my-own-token;Zoe\u0308\r\n;bob;B12\r\n", encoding="utf-16"
    )
    tokens = load_tokens(path, ["Zoë", "bob", "=cy"])
    assert tokens["my-own-token"] == "Zoë" and sorted(tokens.values()) == ["=cy", "Zoë", "bob"]
    assert load_tokens(path, ["Zoë", "bob", "=cy"]) == tokens
    assert ";bob;B12" in path.read_text()
    for row, problem in [
        ("bobb,123456789", "mean 'bob'"),
        ("bob,1", "8 char"),
        ("bob,abcdefgh", "own"),
    ]:
        path.write_text(f"name,token\nada,abcdefgh\n{row}\n")
        with pytest.raises(InputError, match=f":3: .*{problem}"):
            load_tokens(path, ["ada", "bob"])
