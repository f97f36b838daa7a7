"""Fills the templates. A page links to its assets or, to stand alone, holds them."""

import base64
import gzip
import hashlib
import json
import math
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from referee.proxy.intake.cache import cached, key_of
from referee.proxy.intake.errors import HostFailure

ASSETS = Path(__file__).with_name("assets")


def templates_beside(module_file: str) -> Environment:
    """The `templates` beside a module, then ours. Values are escaped, and a misspelling fails."""
    folders = [Path(file).with_name("templates") for file in (module_file, __file__)]
    environment = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "asset": _asset,
        "script_hash": _script_hash,
        "seconds": seconds_text,
        "number": "{:,}".format,
        "points": _points,
        "ordinal": _ordinal,
        "finite": math.isfinite,
    }
    return environment


def render(template: str, root: str | None, **values: object) -> str:
    """`root` leads from the page to the top of its site. None makes a page that stands alone."""
    return _environment().get_template(template).render(root=root, **values)


def packed(data: object) -> str:
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def seconds_text(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{float(f'{seconds:.3g}'):g} s"


def _ordinal(place: int) -> str:
    last = 0 if place % 100 in (11, 12, 13) else place % 10
    return f"{place}{dict(enumerate(('st', 'nd', 'rd'), 1)).get(last, 'th')}"


def _points(score: float) -> str:
    return f"{score:,.0f}" if abs(score) >= 100_000 else f"{score:,g}"


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _script_hash(name: str) -> str:
    digest = hashlib.sha256(_asset(name).encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


@cache
def _environment() -> Environment:
    environment = templates_beside(__file__)
    # Compiled code also depends on Jinja's version and on the settings in this file.
    key = key_of(jinja2.__version__, sys.version, __file__, Path(__file__).read_bytes())
    with suppress(HostFailure):
        folder = cached("templates", key, lambda folder: folder.chmod(0o700)).folder
        environment.bytecode_cache = _CompiledTemplates(str(folder))
    return environment


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling takes longer than writing a small site. A cache that fails costs only that time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, pickle.PickleError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)
