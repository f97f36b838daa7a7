"""Starts a Python bot as a fork of a process that has already imported what it needs.

`pool` runs in the supervisor, `server` in the warm process, and `fork` in its forks. The warm
process is handed only a socket. A fork reads from that socket which bot it is to become.
"""
