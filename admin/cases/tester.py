"""Tries a case on someone else's admin: the case on its stdin, its verdict on its stdout."""

from contextlib import closing

from referee.admin.cases.reading import CASE, ESAC, Case
from referee.admin.cases.verdict import Difference, Verdict, after_clean_turn, skipped
from referee.admin.match.settings import MatchSettings
from referee.engine.files.errors import excerpt
from referee.engine.files.xml_file import Node
from referee.engine.foul import Foul, Kind
from referee.proxy.bot import Bot
from referee.proxy.players.launch import launch
from referee.proxy.players.player import ProxyPlayer
from referee.proxy.protocol.dialects.base import settings_xml
from referee.proxy.protocol.exchange import TURN
from referee.proxy.protocol.message import Misfit, name_of
from referee.proxy.protocol.rules import TOO_LARGE

_MOST_ECHOES = 100


def unfit_for_testers(case: Case) -> str | None:
    if case.root == CASE:
        return "it tests a player, not an admin"
    if case.moment != TURN or any(isinstance(step, Foul) for step in case.script):
        return "a tester is given whole turns only, and no silence or hang-up"
    return None


def judge_tester(case: Case, tester: Bot, settings: MatchSettings) -> Verdict:
    if why := unfit_for_testers(case):
        return skipped(case, why)
    heard: list[Node] = []
    try:
        answer = _ask(case, tester, settings, heard)
        first = answer[0]
        if first.tag not in Kind.__members__:
            found = case.setup.read_results(answer)
            return after_clean_turn(case, case.root, ESAC, case.expected, found)
    except Foul as foul:
        printed = excerpt(" ".join(map(name_of, heard)), 200) or "no message"
        message = foul.message.replace(" before the match ended", "")
        return _no_verdict(case, f"it printed {printed}, then {foul.rule}: {message}")
    except Misfit as misfit:
        return _no_verdict(case, misfit.problem)
    said = f"the tester called {first.tag}: {excerpt(first.attributes.get('msg', ''))}"
    if first.tag == case.root:
        return Verdict(case.file, "pass", case.root, first.tag, said)
    row = Difference("verdict", "no foul" if case.root == ESAC else case.root, first.tag)
    return Verdict(case.file, "fail", case.root, first.tag, said, None, [row])


def _ask(case: Case, tester: Bot, settings: MatchSettings, heard: list[Node]) -> list[Node]:
    """The tester's foul or results. All that it prints, echoes included, is added to `heard`."""
    channel = launch(tester, settings.limits, settings.sandbox)
    with closing(ProxyPlayer(tester.name, channel)) as player:
        player.start_clock(settings.startup + settings.time.seconds)
        for line in (*settings_xml(case.game.spec), *case.setup.for_tester()):
            channel.send(f"{line}\n".encode())
        for step in case.script:
            assert isinstance(step, bytes)
            channel.send(step if step.endswith(b"\n") else step + b"\n")
        channel.end_input()
        for _ in range(_MOST_ECHOES):
            heard.append(first := player.receive().node)
            if first.tag in Kind.__members__:
                return [first]
            if first.tag in case.dialect.result_tags:
                for _ in range(case.dialect.result_count - 1):
                    heard.append(player.receive().node)
                return heard[-case.dialect.result_count :]
    raise TOO_LARGE.broken(f"{_MOST_ECHOES} messages came, and none was a verdict.")


def _no_verdict(case: Case, why: str) -> Verdict:
    count = case.dialect.result_count
    wanted = f"a foul or {count} results" if count > 1 else "a foul or the result"
    message = f"the tester gave no verdict ({wanted}): {why}"
    return Verdict(case.file, "fail", case.root, None, message)
