from admin import doctor
from proxy import launch
from tests.launching import usable
from tests.support import referee, referee_json


def test_doctor_tries_each_protection_and_toolchain():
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


def test_doctor_says_how_to_fix_what_is_missing(tmp_path):
    output = referee("doctor", env={"PATH": str(tmp_path), "HOME": str(tmp_path)}).stdout
    assert "bubblewrap is not installed" in output
    assert "apt install bubblewrap" in output


def test_doctor_off_linux_points_to_a_container(monkeypatch):
    monkeypatch.setattr(launch, "HAS_KEEPERS", False)
    assert "Linux container" in doctor.try_sandbox("landlock").fix
