"""A bot that is a Python function. Our driver calls it, as an ordinary bot in the sandbox.

`player` and `access` run in the referee. The rest is the driver, which has only the standard
library and what `access` shows it.
"""
