"""Contests that release 1 began, and was killed in the middle of."""

import csv
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee import read_matches, read_standings, run_contest
from tests.release.support import RELEASE, assert_as_released, need_sandbox, serving
from tests.support import referee, referee_json

FORMATS = ["round-robin", "swiss", "knockout", "gauntlet", "adaptive"]


def contents(out):
    return {"standings": read_standings(out), "matches": list(read_matches(out))}


@pytest.mark.parametrize("name", FORMATS)
def test_a_contest_resumes_and_ends_as_if_it_had_never_stopped(folder, stored, name):
    out = stored(name)
    assert_as_released(f"{name}-stopped", contents(out), ["sandbox"])
    if name == "gauntlet":
        need_sandbox("auto")
    run_contest(folder / "contests" / f"{name}.yml", out, jobs=1)
    assert_as_released(f"{name}-finished", contents(out), ["sandbox"])


def test_a_submission_that_has_played_keeps_its_entry_point(tmp_path):
    """Release 1 took bot.py twice: Ada's starter, and not what Bob's pyproject.toml names."""
    with zipfile.ZipFile(RELEASE.with_name("release-1-entry-points.zip")) as archive:
        archive.extractall(tmp_path)
    text = (tmp_path / "contest.yml").read_text()
    for rounds in (2, 3):
        (tmp_path / "contest.yml").write_text(text.replace("rounds: 1", f"rounds: {rounds}"))
        said = referee("run", "contest.yml", "--out", "out", "-j", 1, cwd=tmp_path).stderr
        assert "ada starts as it has so far" in said and "bob" not in said
    logs = [match["log"] for match in read_matches(tmp_path / "out", logs=True)]
    assert [re.findall(rb"I-AM-(\w+)", log) for log in logs] == [[b"bot"]] * 6
    assert read_standings(tmp_path / "out")["fouls"] == 0


@pytest.mark.parametrize(("name", "left_out"), [("round-robin", ["cy", "dee"]), ("knockout", [])])
def test_a_contest_resumes_past_bots_that_could_never_start(tmp_path, name, left_out):
    """Cy lacks a library and Dee a tool. Release 1 entered both, and had stopped at its budget."""
    with zipfile.ZipFile(RELEASE.with_name("release-1-lacking.zip")) as archive:
        archive.extractall(tmp_path)
    file = tmp_path / f"{name}.yml"
    file.write_text(re.sub("budget: .*", "", file.read_text()))
    table = run_contest(file, tmp_path / name, jobs=1)
    assert (table["finished"], table["errors"], list(table["left_out"])) == (True, 0, left_out)
    assert {row["name"] for row in table["standings"][:2]} == {"ada", "bob"}
    assert run_contest(file, tmp_path / name, jobs=1) == table


def test_a_new_contest_with_the_same_seed_has_the_same_matches(folder):
    table = referee_json("run", "contests/swiss.yml", "--out", "out", "-j", 1, cwd=folder)
    now = contents(folder / "out") | {"standings": table}
    assert_as_released("swiss-finished", now, ["sandbox"])


def test_the_commands_open_a_stopped_contest(folder, stored):
    out = stored("swiss")
    exported = referee_json("export", out, "--out", folder / "exported")
    now = {"standings": referee_json("standings", out), "matches": exported["matches"]}
    assert_as_released("swiss-stopped", now, ["sandbox"])
    table = (folder / "exported" / "matches.csv").read_text(encoding="utf-8-sig")
    files = dict.fromkeys(path.name for path in sorted((folder / "exported").iterdir()))
    rows = list(csv.DictReader(io.StringIO(table)))
    assert_as_released("export", {"files": files, "rows": rows}, ["seconds", "finished"])
    assert_as_released("verify-contest", referee_json("verify", out))
    referee("report", out, "--replays", 1)
    assert "ada" in (out / "report" / "index.html").read_text()
    assert len(list((out / "report" / "matches").glob("*.html"))) == 1


def test_the_demo_finds_its_folder_finished(stored):
    assert_as_released("demo", referee_json("demo", "--out", stored("demo")))


def pass_one_match(server, token):
    """Draws from the deck, and returns that card."""
    with server.connect() as wire:
        wire.write(f'<REGISTER name="anyone" token="{token}"/>'.encode())
        assert wire.readline().startswith(b"<TRUE")
        for line in wire:
            if line.startswith(b"<SQUADRON"):
                wire.write(b"<TRUE/>")
            elif line.startswith(b"<TURN"):
                wire.write(b"<TURN-GET-A-CARD-FROM-DECK/>")
            elif re.match(b"<(AIRCRAFT|KEEPEM|VICTORY)", line):
                wire.write(b"<RET>" + line + b"<LIST/></RET>")


def pass_matches(server, tokens_file, count):
    tokens = [row["token"] for row in csv.DictReader(io.StringIO(tokens_file.read_text()))]
    with ThreadPoolExecutor() as students:
        for _ in range(count):
            list(students.map(pass_one_match, [server] * len(tokens), tokens))


def test_a_hosted_contest_resumes_with_its_tokens(folder, stored):
    out = stored("hosted")
    assert_as_released("hosted-stopped", contents(out))
    tokens, before = out / "tokens.csv", read_standings(out)
    with serving("contests/hosted.yml", "--out", out, "--tokens", tokens, cwd=folder) as server:
        pass_matches(server, tokens, before["planned"] - before["matches"])
        table = server.result()
    assert_as_released("hosted-finished", contents(out) | {"standings": table})
