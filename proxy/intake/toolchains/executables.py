"""Finds the real program behind a name, and the least that it must read in order to run."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from referee.proxy.intake.toolchains.environment import holds_secrets
from referee.proxy.sandbox.system_files import is_system

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin" if os.name == "posix" else os.environ.get("PATH", "")

_SHIM_MANAGERS = ("pyenv", "rbenv", "nodenv", "jenv", "goenv", "asdf", "mise")
_LIBRARY_FOLDERS = ("lib", "lib64", "libexec")
_SHARED_PREFIXES = (".local", ".cargo", "opt", "srv", "tmp")  # They hold more than a toolchain.
_PYTHON = re.compile(r"(python|pypy)[0-9.]*|py")


class Executable(NamedTuple):
    path: Path
    readable: tuple[Path, ...]


def program_name(word: str) -> str:
    """`C:\\Python\\python.exe` and `/usr/bin/python` are both `python`."""
    return re.split(r"[/\\]", word)[-1].removesuffix(".exe")


def is_python(word: str) -> bool:
    return bool(_PYTHON.fullmatch(program_name(word)))


def on_path(name: str) -> Path | None:
    """Looks through version managers, whose shims need all of home to do their work."""
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    for folder in (*folders, "/usr/games"):
        found = shutil.which(os.path.join(folder, name))
        if found and (real := behind_shim(Path(found))):
            return real
    return None


def behind_shim(path: Path) -> Path | None:
    """None for a shim with nothing behind it. Only a manager that is on the PATH is asked."""
    if str(path.parent) not in os.get_exec_path():
        return path
    rustup = shutil.which(path.with_name("rustup"))
    if rustup and path.stem != "rustup" and path.samefile(rustup):
        # From home, since a `rust-toolchain` file in the working folder may be a student's.
        return _ask(rustup, path.stem, os.path.expanduser("~"))
    if path.parent.name != "shims":
        return path
    root = path.parent.parent
    for name in _SHIM_MANAGERS:
        if name in root.name.lower() and (
            manager := shutil.which(root / "bin" / name) or shutil.which(name)
        ):
            return _ask(manager, path.name)
    return path


def _ask(manager: str, name: str, cwd: str | None = None) -> Path | None:
    command, nothing = [manager, "which", name], subprocess.DEVNULL
    try:
        said = subprocess.check_output(command, cwd=cwd, stdin=nothing, stderr=nothing, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return None
    path = Path(os.fsdecode(said).strip())
    return path if path.is_file() else None


def lone_program(path: Path) -> Executable:
    real = path.resolve()
    return Executable(real, _outside_system(real))


def toolchain_program(path: Path, base: Path) -> Executable:
    """A compiler or an interpreter, with its installation. `base` is the contest's folder."""
    venv = path.parent.parent
    if is_python(path.name) and (venv / "pyvenv.cfg").is_file():
        return _venv_python(venv.resolve() / path.parent.name / path.name, base)
    real = path.resolve()
    namesake = real.with_name(path.name)  # Some tools act on the name that they are called by.
    chosen = namesake if namesake.resolve() == real else real
    return Executable(chosen, _outside_system(*_installation(chosen, base)))


def _venv_python(python: Path, base: Path) -> Executable:
    venv, real = python.parent.parent, python.resolve()
    settings = (venv / "pyvenv.cfg").read_text(errors="replace")
    home = re.search(r"^home *= *(.+)", settings, re.MULTILINE)
    parent = Path(home[1].strip(), real.name) if home else real
    own = (python.parent, venv / "pyvenv.cfg", venv / "lib", venv / "lib64")
    readable = (*own, *_installation(parent, base), *_installation(real, base))
    return Executable(python, _outside_system(*readable))


def _installation(program: Path, base: Path) -> tuple[Path, ...]:
    if is_system(program):
        return ()
    folder = program.parent
    prefix = folder.parent if folder.name == "bin" else folder
    libraries = tuple(prefix / name for name in _LIBRARY_FOLDERS)
    if prefix == folder or prefix.name in _SHARED_PREFIXES or holds_secrets(prefix, base):
        return (program, program.resolve(), *libraries)
    if is_python(program.name) or Path.cwd().is_relative_to(prefix):
        return (folder, *libraries)  # A Conda prefix also holds every other environment.
    return (prefix,)


def _outside_system(*paths: Path) -> tuple[Path, ...]:
    return tuple(path for path in dict.fromkeys(paths) if path.exists() and not is_system(path))
