"""The Python that bots get: our interpreter without our packages, and the instructor's own."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from referee.engine.files.errors import InputError, RefereeError, printable
from referee.engine.files.text import read_source
from referee.proxy.intake.cache import cached, key_of

_INSTALL_SECONDS = 1800


def bare_python() -> Path:
    """An empty virtual environment, which also gives scripts both `python` and `python3`."""

    def create(folder: Path) -> None:
        import venv

        venv.EnvBuilder(symlinks=os.name != "nt").create(folder)

    folder = cached("python", key_of(sys.base_prefix, sys.version), create).folder
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python3")


def install_requirements(requirements: Path, python: Path | None) -> Path:
    """A folder with the packages in it, for `python` or else for `bare_python`.

    This is the one step that runs outside the sandbox: the file is the instructor's own.
    """
    text = read_source(requirements).text
    interpreter = python.resolve() if python else (sys.base_prefix, sys.version)

    def install(folder: Path) -> None:
        print(f"installing {printable(str(requirements))} for the bots…", file=sys.stderr)
        pip = [_with_pip(python), "-I", "-m", "pip", "install", "--disable-pip-version-check"]
        done = _run([*pip, "--target", str(folder), "-r", str(requirements)], requirements.parent)
        if not done.returncode and (projects := list(_editable_in(folder))):
            # pip would replace a folder that they share with other packages, such as a namespace.
            with tempfile.TemporaryDirectory() as copies:
                done = _run([*pip, "--target", copies, "--no-deps", *projects], requirements.parent)
                shutil.copymode(folder, copies)  # The next line copies it back.
                shutil.copytree(copies, folder, dirs_exist_ok=True)
        if done.returncode:
            said = "\n".join(done.stdout.strip().splitlines()[-12:])
            raise InputError(f"pip could not install these:\n{said}", str(requirements))

    return cached("packages", key_of(text, requirements.parent, interpreter), install).folder


def _editable_in(folder: Path) -> Iterator[str]:
    """For `-e`, pip leaves only a pointer to the project, which no bot could follow."""
    for file in folder.glob("*.dist-info/direct_url.json"):
        origin = json.loads(file.read_bytes())
        if origin.get("dir_info", {}).get("editable"):
            yield origin["url"]
    for link in folder.glob("*.egg-link"):  # From an older pip.
        yield os.path.normpath(os.path.join(*os.fsdecode(link.read_bytes()).splitlines()))


def _with_pip(python: Path | None) -> str:
    """An interpreter of the same version that has pip, which not every virtual environment does."""
    for candidate in (str(python or sys.executable), str((python or bare_python()).resolve())):
        if _run([candidate, "-I", "-c", "import pip"], None).returncode == 0:
            return candidate
    raise RefereeError(
        f"pip is needed to install the bots' requirements; run: {python or sys.executable} "
        "-m ensurepip"
    )


def _run(argv: list[str], folder: Path | None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            argv,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=_INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise RefereeError(f"pip did not finish within {_INSTALL_SECONDS}s") from None
