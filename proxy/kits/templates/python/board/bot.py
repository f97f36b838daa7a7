"""A bot for any board game. Edit `choose_move`."""

import os
import random
import socket
import sys
import xml.etree.ElementTree as xml


def choose_move(position: str, moves: list[str], seconds: float) -> str:
    """Returns one of `moves` within `seconds`."""
    return random.choice(moves)


# The rest talks to the referee: one XML element a line, each way.


def send(connection: socket.socket, tag: str, **attributes: str) -> None:
    connection.sendall(xml.tostring(xml.Element(tag, attributes)) + b"\n")


def main() -> None:
    if "REFEREE_PORT" not in os.environ:
        sys.exit("Start this bot with `referee play`, and keep bot.yml beside it.")
    random.seed(os.environ.get("REFEREE_BOT_SEED"))
    host, port = os.environ.get("REFEREE_HOST", "127.0.0.1"), int(os.environ["REFEREE_PORT"])
    connection = socket.create_connection((host, port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    send(connection, "REGISTER", name=f"python-{random.randrange(10**6)}")
    for line in connection.makefile("rb"):
        message = xml.fromstring(line)
        if message.tag == "START":
            send(connection, "TRUE")
        elif message.tag == "TURN":
            turn = message.attrib
            move = choose_move(turn["position"], turn["moves"].split(), float(turn["time"]))
            send(connection, "MOVE", text=move)
        elif "msg" in message.attrib:  # A refusal, a foul, or the end of the match.
            print(message.tag, message.attrib["msg"])


if __name__ == "__main__":
    main()
