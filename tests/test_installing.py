"""The project as a user gets it: installed, and run away from the checkout."""

import json
import site
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT

PACKAGES = ("referee", "admin", "proxy", "engine")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def tracked():
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return run("git", "ls-files", *PACKAGES, cwd=ROOT).splitlines()


def test_a_wheel_built_from_a_git_url_holds_everything_and_runs_the_demo(tmp_path, tracked):
    pip = (sys.executable, "-m", "pip")
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    assert set(tracked) <= set(zipfile.ZipFile(wheel).namelist())
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(*pip, "--python", tmp_path / "venv/bin/python", "install", "--no-deps", wheel)
    # The dependencies are borrowed, without the editable install's pointer to the checkout.
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    origin = run(
        tmp_path / "venv/bin/python", "-c", "import engine; print(engine.__file__)", cwd=tmp_path
    )
    assert origin.startswith(str(packages))
    demo = json.loads(run(tmp_path / "venv/bin/referee", "demo", "--json", cwd=tmp_path))
    assert demo["standings"][0]["name"] == "greedy"
