"""A 2007-style Squadron bot on stdio: it draws one card and returns it. argv[1] adds a flaw."""

import sys
import xml.etree.ElementTree as ET

flaw = sys.argv[1] if len(sys.argv) > 1 else ""
hand = []


def hear():
    line = sys.stdin.readline()
    if not line or line.startswith("<TEND"):
        sys.exit()
    return ET.fromstring(line)


print("<REGISTER name='bot'/>", flush=True)
while True:
    message = hear()
    if message.tag == "SQUADRON":
        hand = list(message)
    if message.tag in ("SQUADRON", "INFORM"):
        print("<FALSE/>" if flaw == "refuses" else "<TRUE/>", flush=True)
    if message.tag == "TURN":
        if flaw == "debugs":
            print("my hand:", [card.get("NAME") for card in hand], flush=True)
        print("<TURN-GET-A-CARD-FROM-DECK/>", flush=True)
        print(f"<RET>{ET.tostring(hear(), 'unicode')}<LIST/></RET>", flush=True)
