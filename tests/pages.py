"""For tests of pages: real Chromium, commands that serve, and contests stored without processes."""

import base64
import gzip
import json
import re
import shutil
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager
from itertools import combinations

import pytest

from bench.report import as_stored
from referee.admin.contest.formats import Deal
from referee.admin.contest.setup import read_contest
from referee.admin.contest.store.records import Entrant
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.series.store.database import Database
from tests.players import local_match
from tests.support import REFEREE

MARKUP = "<img src=x onerror=alert(1)></script>&amp;"
MASTER_SEED = 98765432109876543210123456789
VIEWPORT = {"width": 1280, "height": 800}
# Chromium would otherwise draw a toolbar, start processes for it, and a new one for each page.
CHROMIUM_FLAGS = [
    "--kiosk",
    "--force-device-scale-factor=0.5",  # The same layout, with a quarter of the pixels to paint.
    "--animation-duration-scale=0",
    "--force-prefers-reduced-motion",
    "--disable-background-networking",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-site-isolation-trials",
    "--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "SpareRendererForSitePerProcess,RenderDocument,PaintHolding,MediaRouter,Translate",
]


@contextmanager
def chromium():
    """Keep it to one module: Playwright holds the thread's event loop meanwhile."""
    from playwright.sync_api import expect, sync_playwright

    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            "", executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS, viewport=VIEWPORT
        )
        (page,) = browser.pages
        page.set_default_timeout(60_000)
        yield page
        browser.close()


@contextmanager
def without_errors(page):
    problems = []
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(error.stack),
        "request": lambda request: (
            re.match(r"file:|data:|http://127\.0\.0\.1:", request.url)
            or problems.append(request.url)
        ),
    }
    if page.url.startswith("http:"):  # It would go on asking a server that has gone.
        page.goto("about:blank")
    if page.viewport_size != VIEWPORT:
        page.set_viewport_size(VIEWPORT)
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert problems == []


@contextmanager
def served(*arguments):
    """A running command, and the first address that it prints."""
    command = [REFEREE, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            line = next(line for line in process.stdout if "http://" in line)
            yield process, re.search(r"http://\S+", line)[0]
        finally:
            process.kill()


def fetch(url, data=None, **headers):
    """The status and the body."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(url, data, headers), timeout=60) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""


def replay_in(html):
    found = re.search(r'<script id="replay-data"[^>]*>([^<]*)<', html)
    return found and json.loads(gzip.decompress(base64.b64decode(found[1])))


def everything_in(folder):
    """All file names and text of a site, with its replays unpacked."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    texts = [path.read_text(errors="replace") for path in files]
    replays = [json.dumps(replay_in(text), ensure_ascii=False) for text in texts]
    texts = [re.sub(r'<script id="replay-data".*', "", text) for text in texts]
    return "\n".join([*(str(path.relative_to(folder)) for path in files), *texts, *replays])


def named_log(game, bots, seed=1, options=None, **settings):
    """`bots` maps each name to the arguments of its `LocalBot`."""
    match, _ = local_match(game, list(bots.values()), seed, options, **settings)
    for player, name in zip(match.players, bots, strict=True):
        player.name = name
    return match.run()


@contextmanager
def open_contest(folder, bots, stderr="", **facts):
    """Gives a function that plays and stores the deal of one table of a Squadron round-robin."""
    file = folder.with_name(f"{folder.name}.yml")
    file.write_text("game: squadron\nsandbox: none\nplayers: {a: builtin:random}\n")
    options = {"battles": 1, "battle-turns": 6}
    with Database(folder, "contest", write=True) as database:
        planned = len(bots) * (len(bots) - 1)
        settings = read_contest(file).description()
        database.set_facts(settings=settings, seed=MASTER_SEED, planned=planned, **facts)
        writer = ContestWriter(database, (0, 1))
        for name in bots:
            notes = [f"unpacked {name}.zip"]
            writer.enter(Entrant(name, 0, f"{name}.zip", name, notes, None, stderr), False)

        def play(*table, rotations=2):
            writer.add_batch([Deal(table, 1)], [0])
            deal = list(writer.open_deals())[-1].id
            for rotation, seats in enumerate((table, table[::-1])[:rotations]):
                log = named_log("squadron", {name: bots[name] for name in seats}, deal, options)
                log = log._replace(stderr={0: stderr, 1: stderr})
                writer.add_match(deal, rotation, as_stored(log))

        yield play
        database.set_facts(finished=True)


def stored_contest(folder, bots, stderr="", **facts):
    with open_contest(folder, bots, stderr, **facts) as play:
        for table in combinations(bots, 2):
            play(*table)
    return folder
