"""Where a ladder listens, and the address that its links carry."""

import re
import socket
from ipaddress import ip_address
from typing import NamedTuple, Self

from referee.engine.files.errors import InputError, excerpt

_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9._-]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?"
    r"(?P<path>(?:/[\w.~-]+)*)/*",
    re.ASCII | re.IGNORECASE,
)
_USUAL_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    host: str
    port: int
    url: str | None

    @classmethod
    def checked(cls, host: str, port: int, url: str | None) -> Self:
        if not host.strip():  # To a socket it means every address, and it may be an unset variable.
            raise InputError("--host is empty; give an address, or leave it out for this machine")
        return cls(host.strip(), port, None if url is None else _plain_url(url))

    def public_url(self, listener: socket.socket) -> str:
        if self.url:
            return self.url
        bound, port = listener.getsockname()[:2]
        host = socket.gethostname() if ip_address(bound).is_unspecified else self.host
        return _joined("http", f"[{host}]" if ":" in host else host, port)

    def is_exposed(self, listener: socket.socket) -> bool:
        """Whether links would cross a network unencrypted."""
        if not self.url:
            return not ip_address(listener.getsockname()[0]).is_loopback
        return not re.match(r"https:|http://(localhost|127\.[\d.]+|\[::1\])(:|/|$)", self.url)


def _plain_url(url: str) -> str:
    """As a browser would send it, so that the site knows its own name."""
    found = _URL.fullmatch(url.strip())
    if not found or int(found["port"] or 0) > 65535:
        example = "write it like https://ladder.example.edu or https://example.edu/ladder"
        raise InputError(f"--url '{excerpt(url)}' is not a site's address; {example}")
    scheme = found["scheme"].lower()
    port = int(found["port"] or _USUAL_PORTS[scheme])
    return _joined(scheme, found["host"], port) + found["path"]


def _joined(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://{host.lower()}" + ("" if port == _USUAL_PORTS[scheme] else f":{port}")
