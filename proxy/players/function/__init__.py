"""A bot that is a Python function. Our driver calls it, as an ordinary bot in the sandbox.

`player` runs in the referee. The rest is the driver, which has only the standard library and what
`proxy/intake/rules` shows it.
"""
