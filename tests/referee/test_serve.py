import json
import re
import socket
import subprocess
from contextlib import ExitStack

from tests.players import CONNECT_FOUR
from tests.support import REFEREE, referee


def test_callers_that_do_not_register_take_no_seat_and_hold_nobody_up(tmp_path):
    command = [REFEREE, "serve", CONNECT_FOUR, "--players", "2", "--port", "0", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        server = stack.enter_context(
            subprocess.Popen([*command, "--time", "60s"], cwd=tmp_path, **pipes)
        )
        stack.callback(server.kill)
        port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])

        def call(opening):
            connection = socket.create_connection(("127.0.0.1", port), timeout=60)
            with connection:
                line = stack.enter_context(connection.makefile("rw"))
            line.write(opening)
            line.flush()
            return line

        call("").close()
        call("<REGISTER ")
        assert call("GET / HTTP/1.1\r\n\r\n").readline().startswith("<FALSE")
        assert call("<REGISTER name=''/>").readline().startswith("<FALSE")
        leaver = call("<REGISTER name='ada'/>")
        assert leaver.readline() == "<TRUE/>\n"
        assert "taken" in call("<REGISTER name='ada'/>").readline()
        leaver.close()
        ada = call("<REGISTER name='ada'/>")
        assert ada.readline() == "<TRUE/>\n"
        bob = call("<REGISTER name='bob' legal='false'/><TRUE/>")
        assert bob.readline() == "<TRUE/>\n"
        assert "full" in call("<REGISTER name='late'/>").readline()
        print("<TRUE/>" + "<MOVE text='1'/>" * 4, file=ada, flush=True)
        print("<MOVE text='2'/>" * 3, file=bob, flush=True)
        result = json.loads(server.stdout.read())
        assert "moves=" not in bob.read()
    assert [(p["name"], p["outcome"]) for p in result["players"]] == [
        ("ada", "victory"),
        ("bob", "defeat"),
    ]


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = referee(
            "serve", "squadron", "--players", 2, "--port", taken.getsockname()[1], status=2
        )
    (line,) = done.stderr.splitlines()
    assert "in use" in line
