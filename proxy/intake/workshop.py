"""Turns `[NAME=]SPEC` into a bot."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from engine.errors import InputError
from proxy.bot import Bot, Command, Tier


class Workshop:
    def __init__(self, tier: Tier, environment: object = None, base: Path = Path()) -> None:
        self.tier, self.environment, self.base = tier, environment, base

    def prepare(self, spec: str, name: str | None = None) -> Bot:
        if name is None and (named := re.fullmatch(r"([^=/:]+)=(.+)", spec)):
            name, spec = named.groups()
        if spec.startswith("builtin:"):
            from proxy.builtin import builtin_bot

            return builtin_bot(spec.removeprefix("builtin:"), name)
        if os.path.exists(self.base / spec):
            return self.prepare_folder(self.base / spec, name)
        first, *rest = shlex.split(spec.removeprefix("uci:"))
        found = shutil.which(first) or shutil.which(first, path="/usr/games")
        if not found:
            raise InputError(f"no file, folder or program called '{first}'")
        if first.startswith("python"):
            found = os.path.realpath(sys.executable)
        files = {w: (self.base / w).resolve() for w in rest if os.path.isfile(self.base / w)}
        argv = (os.path.abspath(found), *(str(files.get(word, word)) for word in rest))
        readable = (Path(argv[0]), Path(sys.base_prefix), *files.values())
        return Bot(
            name or Path(next(iter(files), first)).stem,
            spec,
            hashlib.sha256(spec.encode()).hexdigest(),
            Command(argv, None, readable, (("PYTHONUNBUFFERED", "1"),)),
            "tcp" if "{port}" in spec else "stdio",
            "uci" if spec.startswith("uci:") else "xml",
        )

    def prepare_folder(self, path: Path, name: str | None = None) -> Bot:
        files = sorted(path.resolve().glob("*.py")) if path.is_dir() else [path.resolve()]
        digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
        if not files:
            return Bot(name or path.stem, str(path), digest, Command(()), failure="no program")
        argv = (os.path.realpath(sys.executable), "-u", str(files[0]))
        command = Command(argv, None, (Path(sys.base_prefix), *files))
        return Bot(name or path.stem, str(path), digest, command)
