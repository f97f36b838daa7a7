"""A connection that asks the application about a body before it stores one.

Left to itself, waitress spools every body to disk first, whoever sends it.
"""

import time
from contextlib import suppress
from typing import Any, cast

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from referee.admin.web.ladder.uploading import ARRIVED, FAILURE, wants_body

_ALWAYS_READ = 16 * 1024


class _Request(HTTPRequestParser):
    channel: "Connection"
    headers: dict[str, str]
    arrived = 0.0
    failure: OSError | None = None

    def received(self, data: bytes) -> int:
        had_headers = self.headers_finished
        try:
            taken = super().received(data)
        except OSError as error:  # The disk is full.
            self.failure, taken = error, self._skip_body(len(data))
        if self.headers_finished and not had_headers and self._is_unwanted():
            taken += self._skip_body(len(data) - taken)
        self.arrived = time.time()
        return taken

    def _is_unwanted(self) -> bool:
        if self.error:
            return self.error.code == 413
        if self.content_length <= _ALWAYS_READ and not self.chunked:
            return False
        task = WSGITask(self.channel, cast(Any, self))
        return not wants_body(self.channel.app, task.get_environment())

    def _skip_body(self, at_hand: int) -> int:
        """The application answers at once, and says why. Gives how much of `at_hand` is skipped."""
        # A client that is cut off while it sends never reads the answer. So the rest is dropped
        # as it comes, unless the client waits to be asked for it, or its end is not known.
        stays = not (self.expect_continue or self.chunked)
        self.headers["CONNECTION"] = "keep-alive" if stays else "close"
        self.error, self.completed, self.expect_continue = None, True, False
        with suppress(OSError):
            self.close()
        self.body_rcv, left = None, self.content_length - self.body_bytes_received
        skipped = min(at_hand, left) if stays else at_hand
        self.channel.unwanted = left - skipped if stays else 0
        return skipped


class _Task(WSGITask):
    def get_environment(self) -> Any:
        environ = super().get_environment()
        request = cast(_Request, self.request)
        environ |= {ARRIVED: request.arrived, FAILURE: request.failure}
        return environ


class Connection(HTTPChannel):
    app: Any
    task_class = _Task
    unwanted = 0  # Bytes of a refused body that are still to come.

    def parser_class(self, adjustments: Any) -> _Request:  # type: ignore[override]
        request = _Request(adjustments)
        request.channel = self
        return request

    def received(self, data: bytes) -> bool:
        skipped = min(self.unwanted, len(data))
        self.unwanted -= skipped
        return super().received(data[skipped:])
