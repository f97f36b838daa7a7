"""Who plays in this run of a contest, set against who played in the runs before it."""

from collections.abc import Iterator
from typing import Any, TypeVar

from referee.admin.contest.entrants import Entrants, LeftOut
from referee.admin.contest.formats import FORMATS
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.members import identity
from referee.admin.contest.store.records import Entrant
from referee.admin.contest.store.results import Results
from referee.admin.contest.store.writer import ContestWriter
from referee.engine.files.errors import InputError, RefereeError, excerpt, suggest
from referee.proxy.bot import Bot, Command

_WITHDRAWN = "It was withdrawn from the contest."
_KEPT = "are kept, but do not count."
_TOO_LATE = "it can play now, but a knockout that has begun takes nobody new"

_Entered = TypeVar("_Entered", Bot, LeftOut)


class Field:
    """Making one changes nothing in the store."""

    def __init__(self, contest: Contest, entrants: Entrants, writer: ContestWriter) -> None:
        file, results = contest.config.value, writer.results
        self._format, self._database = FORMATS[file.format], writer.database
        self._entrants, self._asked_to_withdraw = entrants, file.withdrawn
        self._stored = {entrant.name: entrant for entrant in results.entrants(former=True)}
        self._were_out = results.not_entered()
        self._were_in = {n: e for n, e in self._stored.items() if n not in self._were_out}
        self._batches = writer.batches()
        if contest.listed_by_file:
            self._note_unable(results)
        self.bots = {
            n: self._as_stored(n, bot)
            for n, bot in entrants.bots.items()
            if n not in file.withdrawn
        }
        self.left_out = {n: self._as_stored(n, each) for n, each in entrants.left_out.items()}
        known = {*entrants.listed, *entrants.bots, *self._stored, *self._were_out}
        stay_out = self._stored.keys() - {*self._were_in, *self.bots, *self.left_out}
        self.withdrawn = sorted(known.intersection(file.withdrawn) | stay_out)
        self._check_left_out()
        if self._format.fixed_bracket and self._batches:
            self._keep_bracket()
        self.entrants = {name: self._entrant(bot) for name, bot in self.bots.items()}

    @property
    def absent(self) -> tuple[str, ...]:
        return *self.left_out, *self.withdrawn

    def newcomers(self) -> list[Entrant]:
        """Those who joined, or were resubmitted, after the contest began."""
        known = {(entrant.name, entrant.edition) for entrant in self._were_in.values()}
        return [e for e in self.entrants.values() if known and (e.name, e.edition) not in known]

    def leavers(self) -> list[str]:
        return [name for name in self._were_in if name in self.absent]

    def mended(self) -> set[str]:
        """Those who forfeited, and now build although they count as the same bot."""
        forfeited = {(e.name, e.edition) for e in self._were_in.values() if e.failure}
        now = self.entrants.values()
        return {e.name for e in now if not e.failure and (e.name, e.edition) in forfeited}

    def late(self) -> tuple[tuple[str, int], ...]:
        """Each who joined late, with how many batches had been paired by then."""
        joined = [
            *self._database.fact("late", []),
            *((e.name, self._batches) for e in self.newcomers()),
        ]
        return tuple((name, at) for name, at in joined if name in self.bots or at < self._batches)

    def differences(self) -> Iterator[str]:
        """The changes that the contest cannot take."""
        for name in self._were_in:
            if name not in self.bots and name not in self.absent:
                yield f"players: '{excerpt(name)}' is gone (to withdraw it, list it in 'withdrawn')"
        if self._were_in and not self._format.admits_entrants:
            why = f"(a {self._format.name} contest cannot take that once it has started)"
            digests = {n: each.digest for n, each in (self.bots | self._entrants.left_out).items()}
            for name, digest in digests.items():
                if name in self._were_in and digest not in (None, self._were_in[name].digest):
                    yield f"players: '{excerpt(name)}' has changed {why}"
                elif name in self.bots and name not in {*self._were_in, *self._were_out}:
                    yield f"players: '{excerpt(name)}' is new {why}"

    def about(self) -> dict[str, Any]:
        return {
            "left-out": {name: each.reason for name, each in self.left_out.items()},
            "host-failed": [name for name, each in self.left_out.items() if each.host_failed],
            "withdrawn": self.withdrawn,
        }

    def members(self) -> dict[str, list[dict[str, str]]]:
        """Who is in each entrant, by all that they go by."""
        now = {name: list(map(identity, own)) for name, own in self._entrants.members.items()}
        return {**self._database.fact("members", {}), **now}

    def notices(self) -> Iterator[str]:
        for entrant in self.newcomers():
            if entrant.edition and entrant.name in self._were_in:
                yield f"{entrant.name} was resubmitted: its earlier matches {_KEPT}"
            else:
                yield f"{entrant.name} joins late."
        for name in self.leavers():
            yield f"{name} leaves the contest: its matches {_KEPT}"
        for name in self._asked_to_withdraw:
            if name not in self.withdrawn and name not in self.bots:
                unknown = f"no player is called '{excerpt(name)}'; {suggest(name, self.bots)}"
                yield f"warning: withdrawn: {unknown}"
        joins = "" if self._format.fixed_bracket else ", and joins when you resume with this fixed"
        for name, each in self.left_out.items():
            yield f"warning: {name} is left out{joins}: {each.reason}"

    def _as_stored(self, name: str, now: _Entered) -> _Entered:
        """Version 1.0 tidied some submissions differently. Those have not changed."""
        was = self._stored.get(name)
        is_same = was and now.former_digest and was.digest == now.former_digest
        return now._replace(digest=now.former_digest) if is_same else now

    def _note_unable(self, results: Results) -> None:
        """Version 1.0 entered some bots that we now know cannot start, and let them crash.

        Those count as never built. A knockout makes them forfeit, so it needs to have seen a crash.
        """
        unable = results.never_played()
        if not self._format.fixed_bracket:
            seated = {seat.name for match in results.played() for seat in match.seats}
            unable |= self._were_in.keys() - seated
        reasons = {name: bot.failure for name, bot in self._entrants.bots.items() if bot.failure}
        reasons |= {name: each.reason for name, each in self._entrants.left_out.items()}
        for name in unable & reasons.keys() & self._were_in.keys():
            was = self._were_in[name]
            self._stored[name] = self._were_in[name] = was._replace(failure=reasons[name])

    def _check_left_out(self) -> None:
        """Stops where mending this machine now is the only way not to harm the bot."""
        for name, each in self.left_out.items():
            was = self._were_in.get(name)
            played_before = was and not was.failure and each.digest in (None, was.digest)
            no_way_in = each.host_failed and self._format.fixed_bracket and not self._batches
            if played_before or no_way_in:
                message = f"{name} cannot play on this machine: {each.reason}"
                message += "\nMend that and resume. To go on without it, list it in 'withdrawn'."
                raise RefereeError(message) if each.host_failed else InputError(message)

    def _keep_bracket(self) -> None:
        """Nobody can join it or leave it, so a bot that is gone forfeits from here on."""
        for name, was in self._were_in.items():
            if name in self.absent:
                failure = _WITHDRAWN if name in self.withdrawn else was.failure
                self.bots[name] = Bot(name, was.spec, was.digest, Command(()), failure=failure)
                self.left_out.pop(name, None)
        self.withdrawn = [name for name in self.withdrawn if name not in self._were_in]
        for name in self._were_out.keys() & self.bots.keys():
            self.left_out[name] = LeftOut(_TOO_LATE, self.bots.pop(name).digest)

    def _entrant(self, bot: Bot) -> Entrant:
        """A bot is a new edition if it changed, came back, or builds now and did not before."""
        edition = 0
        if was := self._stored.get(bot.name):
            same = was.digest == bot.digest
            if same and bot.failure not in (None, _WITHDRAWN) and not was.failure:
                raise RefereeError(
                    f"{bot.name} is unchanged and built before, but now: {bot.failure}"
                )
            changed = not same or bool(was.failure and not bot.failure)
            anew = bot.name in self._were_out or (changed and self._format.admits_entrants)
            edition = was.edition + anew
        built = bot.notes, bot.failure, bot.build_output
        return Entrant(bot.name, edition, bot.spec, bot.digest, *built)
