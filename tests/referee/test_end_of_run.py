"""What `run` writes, loads and prints around its matches."""

import os
import shlex
import subprocess
import sys

import pytest

from referee.admin.progress import Progress
from referee.admin.series.store.database import Database
from referee.cli import output
from referee.cli.output.report import playing_in
from tests.support import referee

CONTEST = """
game: dilemma
options: {{rounds: 70}}
players: {{a: "builtin:random", b: "builtin:greedy"}}
rounds: {}
"""


def run(folder, rounds, *flags, contest=CONTEST, **options):
    (folder / "contest.yml").write_text(contest.format(rounds))
    arguments = "run", folder / "contest.yml", "--out", folder / "out", "--jobs", 1
    return referee(*arguments, *flags, **options)


def outdated(folder):
    pages = [*folder.glob("out/report/*.html"), *folder.glob("out/report/bots/*")]
    return {page.read_text().count("Out of date") for page in pages}


def test_no_report_writes_none_and_marks_an_earlier_one(tmp_path):
    assert "Report:" not in run(tmp_path, 1, "--no-report").stdout
    assert not (tmp_path / "out/report").exists()
    referee("report", tmp_path / "out", "--pseudonyms")
    assert outdated(tmp_path) == {0}
    for rounds in (2, 3):
        said = run(tmp_path, rounds, "--no-report").stderr
        assert "from an earlier run" in said and "--pseudonyms" in said
        assert outdated(tmp_path) == {1}
    assert "To save time" not in run(tmp_path, 3).stderr
    assert outdated(tmp_path) == {0}
    assert 'name="pseudonyms"' in (tmp_path / "out/report/index.html").read_text()


@pytest.mark.parametrize("more", ["", "budget: 2", "rank-by: wins\nformat: knockout"])
def test_a_run_that_changes_nothing_leaves_the_report_unmarked(tmp_path, more):
    run(tmp_path, f"2\n{more}")
    assert "earlier" not in run(tmp_path, f"2\n{more}", "--no-report").stderr
    assert outdated(tmp_path) == {0}


def test_a_change_without_a_new_match_marks_the_report_and_the_next_run_still_says_so(tmp_path):
    contest = CONTEST.replace("{{a:", '{{c: "builtin:random", a:')
    run(tmp_path, 1, contest=contest)
    for _ in range(2):
        said = run(tmp_path, "1\nwithdrawn: c", "--no-report", contest=contest).stderr
        assert "from an earlier run" in said and outdated(tmp_path) == {1}


def test_a_report_is_marked_as_play_begins_and_other_files_are_not(tmp_path):
    run(tmp_path, 1)
    with Database(tmp_path / "out", "contest", write=True) as database:
        database.set_facts(finished=False)
    with playing_in(tmp_path / "out") as reporter:
        with Progress(reporter, 1, "bots"):
            assert outdated(tmp_path) == {0}
        (own := tmp_path / "out/report/table.html").write_text("<main>Mine</main>")
        with Progress(reporter, 1):
            assert own.read_text() == "<main>Mine</main>"
            own.unlink()
            assert outdated(tmp_path) == {1}
            referee("report", tmp_path / "out")
            assert outdated(tmp_path) == {0}
    assert outdated(tmp_path) == {1}


def test_a_run_says_how_to_get_the_replays_that_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr("referee.admin.web.report.selection._TURNS_A_SECOND", 0)
    done = run(tmp_path, 16)
    assert done.stdout.splitlines()[-1].startswith("Report: ")  # Where scripts look for it.
    said = done.stderr.splitlines()[-1]
    replays = len(list(tmp_path.glob("out/report/matches/*")))
    assert f"replays {replays} of 32 matches. For {32 - replays} more: " in said
    referee(*shlex.split(said.partition("more: referee")[2]))
    assert len(list(tmp_path.glob("out/report/matches/*"))) == 32
    assert "To save time" not in run(tmp_path, 16).stderr  # It takes none of them away again.
    assert len(list(tmp_path.glob("out/report/matches/*"))) == 32


def test_a_run_loads_no_library_that_it_does_not_need(tmp_path):
    (tmp_path / "contest.yml").write_text(CONTEST.format(3))
    command = [sys.executable, "-X", "importtime", "-m", "referee", "run", "contest.yml"]
    done = subprocess.run(
        [*command, "--out", "out", "--jobs", "1"], cwd=tmp_path, capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "jinja2" in loaded
    assert not loaded & {"scipy", "rich", "flask", "referee.admin.classlist.downloads"}
    assert "referee.engine.triggers" not in loaded


def test_a_report_needs_no_sound_cache_of_templates(tmp_path):
    def front_page(cache):
        env = os.environ | {"REFEREE_CACHE": str(cache)}
        referee("report", tmp_path / "out", process=True, env=env)
        return (tmp_path / "out/report/index.html").read_text()

    run(tmp_path, 1, "--no-report")
    first = front_page(tmp_path / "cache")
    compiled = list(tmp_path.glob("cache/*/templates/*/*/*.cache"))
    assert compiled and front_page(tmp_path / "cache") == first
    for at, file in enumerate(compiled):
        file.write_bytes(file.read_bytes()[: 10 + 20 * at])
    assert front_page(tmp_path / "cache") == first
    assert front_page(tmp_path / "contest.yml" / "not a folder") == first


@pytest.mark.parametrize("cell", ["plain", "", " [b]a  b ", "x" * 140, "x" * 170, "名前", "a\nb"])
def test_a_table_is_printed_as_rich_would(cell, capsys):
    headers, rows = [">#", "Name", ">Score", "Note"], [["1", cell, "", "a"], ["100", "b", "7", ""]]
    output.print_table(headers, rows)
    printed = capsys.readouterr().out
    output._rich_table(headers, rows)
    assert printed == capsys.readouterr().out
