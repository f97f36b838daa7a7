"""The manual's page on hosting, followed as far as a test may."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from urllib.request import HTTPCookieProcessor, HTTPSHandler

import pytest

from tests.referee.ladder.support import (
    GOOD,
    Server,
    block_of,
    fetch,
    free_port,
    needs_sandbox,
    until,
    write_ladder,
)
from tests.support import REFEREE, ROOT, referee

PAGE = ROOT / "docs/ladder-hosting.md"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
# What the system's nginx.conf would give, with every path in the test's folder.
FRAME = """
daemon off;
master_process off;
pid {folder}/nginx.pid;
error_log {folder}/logs/error.log;
events {{}}
http {{
    access_log {folder}/logs/access.log;
    client_body_temp_path {folder}/body;
    proxy_temp_path {folder}/proxy;
    fastcgi_temp_path {folder}/fastcgi;
    uwsgi_temp_path {folder}/uwsgi;
    scgi_temp_path {folder}/scgi;
    {site}
}}
"""


def replaced(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def accepts(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def nginx(folder, secure, plain, ladder):
    (folder / "logs").mkdir(parents=True)
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    request += " -subj /CN=ladder -addext subjectAltName=IP:127.0.0.1"
    request += " -keyout privkey.pem -out fullchain.pem"
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    changes = {
        "listen 443": f"listen 127.0.0.1:{secure}",
        "listen 80;": f"listen 127.0.0.1:{plain};",
        "127.0.0.1:8000;": f"127.0.0.1:{ladder};",
        "ladder.example.edu": "127.0.0.1",
        "/etc/ssl/ladder": str(folder),
        "/var/log/nginx": f"{folder}/logs",
    }
    site = replaced(block_of(PAGE, "nginx"), changes)
    assert all(each.startswith("127.0.0.1:") for each in re.findall(r"listen (\S+)", site))
    (folder / "nginx.conf").write_text(FRAME.format(folder=folder, site=site))
    command = [NGINX, "-p", folder, "-c", folder / "nginx.conf", "-e", folder / "logs/error.log"]
    with subprocess.Popen(command) as process:
        try:
            until(lambda: process.poll() is not None or accepts(secure))
            assert process.poll() is None, (folder / "logs/error.log").read_text()
            yield folder / "fullchain.pem"
        finally:
            process.terminate()


def in_the_clear(port, path):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", path)
    with connection.getresponse() as reply:
        return reply.status, reply.headers["Location"]


@needs_sandbox
@pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="nginx is not installed")
def test_the_site_works_behind_nginx_and_no_link_reaches_a_log(tmp_path):
    secure, plain, proxy = free_port(), free_port(), tmp_path / "nginx"
    url = f"https://127.0.0.1:{secure}"
    write_ladder(tmp_path, uploads={"max-size": "20M"})
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.py").write_text(GOOD)
    (tmp_path / "bot/weights.bin").write_bytes(os.urandom(2 << 20))  # Past nginx's default limit.
    server = Server(tmp_path, "ladder.yml", "--url", url, "--jobs", "1")
    with server, nginx(proxy, secure, plain, server.port) as certificate:
        link = server.start().links["red one"]
        path = link.removeprefix(url)
        assert path.startswith("/in/")
        jar = HTTPCookieProcessor()
        browser = jar, HTTPSHandler(context=ssl.create_default_context(cafile=certificate))

        status, page, headers = fetch(link, handlers=browser)
        assert status == 200 and b"red" in page and headers["Strict-Transport-Security"]
        assert [cookie.secure for cookie in jar.cookiejar] == [True]
        assert str(server.port).encode() + b"/" not in page

        untrusted = referee("submit", tmp_path / "bot", "--to", link, status=2).stderr
        assert "certificate cannot be trusted" in untrusted
        env = os.environ | {"SSL_CERT_FILE": str(certificate)}
        done = referee("submit", tmp_path / "bot", "--to", link, "--json", env=env)
        assert json.loads(done.stdout)["accepted"]

        token = re.search(rb'name="csrf_token"[^>]* value="([^"]+)"', page)[1].decode()
        part = '--edge\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}\r\n'.format
        form = part("csrf_token", "", token) + part("files", '; filename="bot.py"', GOOD)
        sent = {"Content-Type": "multipart/form-data; boundary=edge", "Origin": url}
        sent["Referer"] = f"{url}/"
        status, _, _ = fetch(f"{url}/upload", f"{form}--edge--\r\n".encode(), sent, browser)
        assert status == 200 and server.count("versions WHERE number = 2") == 1

        assert in_the_clear(plain, path) == (301, f"https://127.0.0.1{path}")
        assert in_the_clear(secure, path)[0] == 400
        server.kill()
        assert fetch(link, handlers=browser)[0] == fetch(url, handlers=browser)[0] == 502

    logs = "".join(log.read_text() for log in (proxy / "logs").iterdir())
    assert "POST /api/uploads" in logs and "connect() failed" in logs
    assert path.removeprefix("/in/") not in logs + server.said()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "ladder.service"
    unit.write_text(replaced(block_of(PAGE, "ini"), {"/opt/referee/bin/referee": REFEREE}))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and unit.name not in done.stdout + done.stderr


@needs_sandbox
def test_the_manuals_ladder_runs_and_a_backup_restores_it(tmp_path):
    write_ladder(tmp_path)
    text = re.search(r"(?ms)^```yaml\n(title:.*?)^```", PAGE.read_text())[1]
    (tmp_path / "ladder.yml").write_text(replaced(text, {"sandbox: bwrap": "sandbox: auto"}))
    (tmp_path / "bot.py").write_text(GOOD)
    with Server(tmp_path, "ladder.yml", "--jobs", "1") as first:
        link = first.start().links["red one"]
        backup = first.out / re.search(r"--backup /var/lib/ladder/(\S+)", PAGE.read_text())[1]
        referee("export", first.out, "--backup", backup)
        referee("submit", tmp_path / "bot.py", "--to", link)
        referee("export", first.out, "--backup", backup)
    (tmp_path / "restored").mkdir()
    shutil.copy(backup, tmp_path / "restored/results.db")
    with Server(tmp_path, "ladder.yml", "--jobs", "1", out=tmp_path / "restored") as second:
        assert second.start().links["red one"] == link.replace(first.url, second.url)
        (tmp_path / "bot.py").write_text(f"{GOOD}# Improved.\n")
        done = referee("submit", tmp_path / "bot.py", "--to", second.links["red one"], "--json")
        assert json.loads(done.stdout)["version"] == 2
