"""A real ladder behind its real server, and a visitor who keeps cookies."""

import csv
import http.client
import json
import time
from contextlib import contextmanager
from http.cookies import SimpleCookie
from io import BytesIO
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from lxml import html
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from referee.admin.contest.ladder.activity import Activity
from referee.admin.contest.ladder.opening import open_ladder
from referee.admin.contest.ladder.runner import Runner
from referee.admin.contest.ladder.setup import read_ladder
from referee.admin.grading.upload_checks import upload_checks
from referee.admin.web.ladder.server import serving
from referee.admin.web.server import HOST, listen

PEOPLE = [("Ada", "Aardvarks"), ("Abe", "Aardvarks"), ("Bea", "Buzzards"), ("Cy", "Coyotes")]
GAME = "game: dilemma\noptions: {rounds: 3}\nrank-by: wins\n"
ALWAYS = "def choose_move(state):\n    return {!r}\n".format


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    data: bytes

    @property
    def text(self):
        return self.data.decode()

    def json(self):
        return json.loads(self.data)

    def find(self, xpath):
        return html.fromstring(self.text).xpath(xpath)


class Visitor:
    """Follows no redirect."""

    def __init__(self, port, prefix=""):
        self.port, self.prefix, self.cookies, self.headers = port, prefix, SimpleCookie(), {}

    def cookie_header(self):
        return "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())

    def ask(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(HOST, self.port, timeout=60)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers = {"Cookie": self.cookie_header()} | self.headers | headers
        connection.request(method, self.prefix + path, body, headers)
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        for line in reply.headers.get_all("Set-Cookie", ()):
            self.cookies.load(line)
        return reply

    def get(self, path, **headers):
        return self.ask("GET", path, **headers)

    def token(self):
        return "".join(self.get("/standings").find("//*[@id='act']/input/@value"))

    def post(self, path, **form):
        body = urlencode({"csrf_token": self.token()} | form)
        return self.ask("POST", path, body, Content_Type="application/x-www-form-urlencoded")

    def upload(self, files, **headers):
        parts = [FileStorage(BytesIO(text.encode()), name) for name, text in files.items()]
        boundary, body = encode_multipart({"csrf_token": self.token(), "files": parts})
        kind = f'multipart/form-data; boundary="{boundary}"'
        return self.ask("POST", "/upload", body, Content_Type=kind, **headers)


class Running:
    def __init__(self, ladder, store, port, url):
        self.ladder, self.store, self.port, self.url = ladder, store, port, url
        self.app, self.notices, self.activity = None, [], Activity

    def account(self, name):
        return next(each for each in self.store.people.all() if each.name == name)

    def link(self, name):
        return self.store.people.link(self.account(name).id)

    def visitor(self, name=None):
        """Signed in, both as a browser and as `referee submit`."""
        visitor = Visitor(self.port, urlsplit(self.url).path)
        if name:
            assert visitor.get(self.link(name).removeprefix(self.url)).status == 303
            visitor.headers["Authorization"] = f"Bearer {self.link(name).rpartition('/')[2]}"
        return visitor

    def everything_for(self, name):
        """All that can be reached by following links."""
        visitor, found = self.visitor(name), {}
        waiting = ["/staff" if name == "staff" else "/"]
        while waiting:
            if (path := waiting.pop().partition("#")[0]) not in found:
                found[path] = reply = visitor.get(path)
                assert reply.status == 200 or path == "/", (path, self.notices)
                if reply.status == 200 and reply.headers.get_content_type() == "text/html":
                    waiting += reply.find("//a/@href[starts-with(., '/')]")
        return found

    @contextmanager
    def playing(self):
        checker = upload_checks(self.ladder)
        with Runner(self.ladder, self.store, jobs=2, checker=checker) as runner:
            self.activity, thread = runner.activity, Thread(target=runner.run)
            thread.start()
            try:
                yield
            finally:
                runner.stop()
                thread.join()
                self.activity = Activity


@contextmanager
def running(folder, keys=GAME, people=PEOPLE, url=None):
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "team"), *people])
    (folder / "ladder.yml").write_text(f"roster: roster.csv\ntime: 20s\n{keys}\n", "utf-8")
    ladder = read_ladder(folder / "ladder.yml")
    with listen(HOST, 0) as listener:
        port = listener.getsockname()[1]
        url = url or f"http://{HOST}:{port}"
        with open_ladder(ladder, folder / "out", url) as store:
            site = Running(ladder, store, port, url)
            notify = site.notices.append
            with serving(ladder, store, listener, url, notify, lambda: site.activity()) as site.app:
                yield site


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found
