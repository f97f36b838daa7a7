"""A bot for pendulum.py: it pumps energy into the swing, and balances near the top."""

import json
import math
import sys
import xml.etree.ElementTree as xml


def torque(cosine: float, sine: float, speed: float) -> float:
    if cosine > 0.85:
        push = -10 * math.atan2(sine, cosine) - 2 * speed
    else:
        lacking = 15 * (1 - cosine) - speed**2 / 2  # The energy still needed to reach the top.
        push = lacking * speed
    return max(-2.0, min(2.0, push))


print('<REGISTER name="swing"/>', flush=True)
for line in sys.stdin:
    message = xml.fromstring(line)
    if message.tag == "START":
        print("<TRUE/>", flush=True)
    elif message.tag == "TURN":
        action = [round(torque(*json.loads(message.attrib["observation"])), 3)]
        print(f'<MOVE text="{json.dumps(action)}"/>', flush=True)
