"""The project as a user gets it: installed, and run away from the checkout."""

import json
import os
import shutil
import site
import stat
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.support import ROOT

LINKED = ("admin", "proxy", "engine", "test-cases")
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")
SCRIPT = """
import referee, engine, admin, proxy

result = referee.play_match("squadron", ["builtin:cheater", "builtin:random"])
print(*(player["outcome"] for player in result["players"]))
table = referee.run_contest("contest.yml", "out", jobs=2)
print(table["standings"][0]["name"], table["matches"], table["errors"])
import engine, admin, proxy

print(engine.OWNER, admin.OWNER, proxy.OWNER)
"""
CONTEST = "game: squadron\nplayers: {fair: builtin:random, foul: builtin:cheater}\n"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def keep_to_one_core():
    """So that the demo starts no workers. `SCRIPT` tries those."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])


def build(source, target, into):
    run(sys.executable, "-m", "hatchling", "build", "-t", target, "-d", into, cwd=source)
    (built,) = into.iterdir()
    return built


def contents(wheel):
    with ZipFile(wheel) as archive:
        assert not [file for file in archive.infolist() if stat.S_ISLNK(file.external_attr >> 16)]
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def environment(folder):
    """Makes an empty one, and returns its site-packages."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    return packages


def play_beside_a_users_modules(python, folder):
    for name in LINKED:
        (folder / f"{name}.py").write_text(f"OWNER = 'my-{name}'")
    (folder / "script.py").write_text(SCRIPT)
    (folder / "contest.yml").write_text(CONTEST)
    said = run(python, "script.py", cwd=folder).splitlines()
    assert said == ["defeat victory", "fair 2 0", "my-engine my-admin my-proxy"]


@pytest.fixture(scope="session")
def wheel(shared):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    command = *PIP, "wheel", "--no-deps", "--no-build-isolation", f"git+{ROOT.as_uri()}"
    (wheel,) = shared("wheel", lambda folder: run(*command, cwd=folder)).glob("*.whl")
    return wheel


def clone(into, *settings):
    run("git", "clone", "--shared", *settings, ROOT, into)
    return into


def test_a_wheel_built_from_a_git_url_holds_everything_under_one_name(wheel):
    tracked = run("git", "ls-tree", "-r", "--name-only", "HEAD", "referee", *LINKED, cwd=ROOT)
    expected = {f"referee/{path.removeprefix('referee/')}" for path in tracked.splitlines()}
    held = {name for name in contents(wheel) if ".dist-info/" not in name}
    assert held == expected - {f"referee/{link}" for link in LINKED}


def test_the_wheel_runs_the_demo_and_leaves_a_user_their_own_modules(wheel, tmp_path):
    packages, programs = environment(tmp_path / "venv"), tmp_path / "venv/bin"
    run(*PIP, "--python", programs / "python", "install", "--no-deps", "--no-compile", wheel)
    # The dependencies are borrowed, without the editable install's pointer to the checkout.
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    code = "import referee.engine; print(referee.engine.__file__)"
    assert run(programs / "python", "-c", code, cwd=tmp_path).startswith(str(packages))
    command = programs / "referee", "demo", "--json"
    demo = json.loads(run(*command, cwd=tmp_path, preexec_fn=keep_to_one_core))
    assert demo["standings"][0]["name"] == "greedy"
    play_beside_a_users_modules(programs / "python", tmp_path)


def test_a_checkout_whose_links_are_plain_files_builds_the_same_wheel(wheel, tmp_path):
    checkout = clone(tmp_path / "checkout", "--config", "core.symlinks=false")
    assert (checkout / "referee/admin").read_text() == "../admin"
    assert contents(build(checkout, "wheel", tmp_path / "dist")) == contents(wheel)


def test_an_sdist_builds_the_same_wheel(wheel, tmp_path):
    sdist = build(clone(tmp_path / "checkout"), "sdist", tmp_path / "sdist")
    shutil.unpack_archive(sdist, tmp_path / "unpacked")
    (source,) = (tmp_path / "unpacked").iterdir()
    assert contents(build(source, "wheel", tmp_path / "dist")) == contents(wheel)


def test_an_editable_install_adds_one_name_too(tmp_path):
    code = "import pkgutil; print(*(module.name for module in pkgutil.iter_modules()))"
    packages, python = environment(tmp_path / "venv"), tmp_path / "venv/bin/python"
    before = run(python, "-Ic", code).split()
    shutil.unpack_archive(build(ROOT, "wheel:editable", tmp_path / "dist"), packages, "zip")
    assert set(run(python, "-Ic", code).split()) - set(before) == {"referee"}
    origin = run(python, "-Ic", "import referee.engine; print(referee.engine.__file__)")
    assert (ROOT / "engine/__init__.py").samefile(origin.strip())
