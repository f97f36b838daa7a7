"""What every route of one ladder's site works with."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from flask import current_app, g, get_flashed_messages, request, url_for
from flask_wtf.csrf import generate_csrf
from jinja2 import Environment, pass_context
from jinja2.runtime import Context

from referee.admin.contest.ladder.activity import Activity
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.progress import Notify
from referee.admin.web.ladder.replays import Replays
from referee.admin.web.rendering import ASSETS, templates_beside
from referee.engine.files.errors import printable
from referee.engine.files.units import counted, format_size

_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


@dataclass(frozen=True)
class Site:
    ladder: Ladder
    store: LadderStore
    url: str  # Where people reach it.
    activity: Callable[[], Activity]
    replays: Replays
    notify: Notify  # Tells the operator of our own failures.


def site() -> Site:
    current: Site = current_app.extensions["site"]
    return current


def render_page(template: str, **values: Any) -> str:
    """It reads nothing from the store, so that it can tell of a store that fails."""
    shared = {
        "root": f"{request.script_root}/",
        "page": template,
        "endpoint": request.endpoint,
        "ladder": site().ladder,
        "rules": site().ladder.rules,
        "account": g.get("account"),
    }
    return _templates().get_template(template).render(shared | values)


def compile_templates() -> None:
    """Ahead of the first visitors, who would otherwise all do it at once."""
    for path in Path(__file__).with_name("templates").iterdir():
        _templates().get_template(path.name)


def _span(moment: float) -> str:
    """How far it is from now."""
    seconds = abs(moment - time.time())
    length, unit = next((each for each in _UNITS if seconds >= 2 * each[0]), _UNITS[-1])
    return counted(int(seconds // length), unit)


@pass_context
def _when(context: Context, moment: float) -> str:
    local = datetime.fromtimestamp(moment, context["rules"].zone)
    return f"{local.day} {local:%b %H:%M}"


@cache
def _templates() -> Environment:
    environment = templates_beside(__file__)
    environment.finalize = lambda value: printable(value, "\n\t") if type(value) is str else value
    environment.filters |= {"when": _when, "span": _span, "size": format_size, "counted": counted}
    assets = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(ASSETS.iterdir())))
    environment.globals |= {
        "url": url_for,
        "csrf_token": generate_csrf,
        "flashed": get_flashed_messages,
        "has_forms": True,
        "asset_query": f"?{assets.hexdigest()[:8]}",  # So that browsers may keep them.
    }
    return environment
