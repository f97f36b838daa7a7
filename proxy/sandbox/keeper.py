"""The referee's side of stopping a supervised bot after a match, and waking it for the next.

Having the supervisor weigh a bot takes longer than a quick bot's whole match. So one that has not
changed lately, and has done too little since to change much, only *dozes*: we stop it ourselves,
and its supervisor goes on as if between two turns.
"""

import signal

from referee.proxy import procfs
from referee.proxy.sandbox import cores, messages
from referee.proxy.sandbox.supervised_process import SupervisedProcess

_LITTLE_WORK = 0.005  # Seconds of CPU time.


class Keeper:
    """Making one has the bot weighed, as what later matches are measured from."""

    def __init__(self, process: SupervisedProcess) -> None:
        self._process = process
        self._last: messages.Kept | None = None
        self._cpu: dict[int, float] = {}  # When it was last weighed.
        self._dozes_on: cores.Core | None = None
        process.request(messages.Weigh())

    def keep(self) -> messages.Kept | None:
        """None if the bot has ended instead."""
        process = self._process
        process.catch_up()
        if not self._is_as_last_weighed():
            return self._hand_over()
        process.rest()
        process.send_signal(signal.SIGSTOP)
        self._dozes_on = process.core
        process.leave_core()
        return self._last

    def settle(self) -> None:
        """It must wait for longer, so its supervisor may as well sleep."""
        if self._dozes_on:
            self._dozes_on = None
            self._hand_over()

    def let_go(self) -> None:
        """Wakes a bot that dozes. The supervisor wakes any other when it is told to stop."""
        if self._dozes_on:
            self._dozes_on = None
            self._process.send_signal(signal.SIGCONT)

    def resume(self) -> None:
        process, core = self._process, cores.claim()
        if core is self._dozes_on:
            self.let_go()
        else:
            self.settle()
            process.tell(messages.Resume(frozenset({core.number})))
        process.join_core(core)

    def _is_as_last_weighed(self) -> bool:
        process, last = self._process, self._last
        if not last or not last.is_steady or last.captured or process.is_pausing or process.ended:
            return False
        cpu = procfs.cpu_times(process.meter.pids)
        work = sum(cpu.values()) - sum(self._cpu.values())
        return cpu.keys() == self._cpu.keys() and work < _LITTLE_WORK and not process.output_size()

    def _hand_over(self) -> messages.Kept | None:
        process = self._process
        answer = process.request(messages.Keep())
        process.rest()
        process.is_pausing = False
        process.leave_core()
        self._last = answer if isinstance(answer, messages.Kept) else None
        self._cpu = procfs.cpu_times(process.meter.pids)
        return self._last
