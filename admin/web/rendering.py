"""Fills the templates. A page links to its assets or, to stand alone, holds them."""

import base64
import gzip
import hashlib
import json
import math
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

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
    return templates_beside(__file__)
