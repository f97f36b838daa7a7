from referee.admin.doctor import checkup
from referee.cli.commands.doctor import doctor as command
from referee.proxy.sandbox import run
from tests.launching import usable
from tests.support import referee_json


def test_doctor_tries_each_protection_and_toolchain(one_checkup):
    usable("bwrap")
    found = referee_json("doctor")
    held = {sandbox["name"]: sandbox["protections"] for sandbox in found["sandboxes"]}
    assert found["sandbox"] == "bwrap"
    assert all(held["bwrap"].values())
    assert not held["none"]["hides other files"]
    assert not held["none"]["refuses other connections"]
    statuses = {toolchain["name"]: toolchain["status"] for toolchain in found["toolchains"]}
    assert statuses["python"] == "works"
    assert "broken" not in statuses.values(), found["toolchains"]


def test_doctor_says_how_to_fix_what_is_missing(tmp_path, monkeypatch, capsys):
    usable("landlock")
    monkeypatch.setenv("PATH", str(tmp_path))
    # The real checks are slow, and run in the test above.
    monkeypatch.setattr(checkup, "try_protections", lambda *_: {"caps memory": False})
    monkeypatch.setattr(
        checkup, "try_toolchain", lambda *_: checkup.Toolchain("c", "broken", "Why")
    )
    command()
    output = capsys.readouterr().out
    for words in ("bubblewrap is not installed", "apt install bubblewrap", "Do not rely", "Why"):
        assert words in output


def test_doctor_off_linux_points_to_a_container(monkeypatch):
    monkeypatch.setattr(run, "HAS_SUPERVISORS", False)
    assert "Linux container" in checkup.try_sandbox("landlock").fix
