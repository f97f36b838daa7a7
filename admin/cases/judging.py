"""Judges a case: with our own admin, with a bot in its situation, or with a tester."""

from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from referee.admin.cases.reading import CASE, ESAC, Case, load_case
from referee.admin.cases.verdict import (
    Verdict,
    after_clean_turn,
    after_foul,
    after_resigning,
    invalid,
    skipped,
)
from referee.admin.match.conversation import Conversation, converse
from referee.admin.match.settings import MatchSettings
from referee.engine.files.errors import InputError
from referee.proxy.bot import Bot
from referee.proxy.players.player import GameNotOffered, ProxyPlayer
from referee.proxy.players.script import SCRIPT_ENDED, ScriptedChannel
from referee.proxy.protocol.exchange import REGISTER, TURN, Exchange, Registering
from referee.proxy.protocol.framing import Framer
from referee.proxy.protocol.outbound import Goodbye

_SCRIPTED_SECONDS = 5.0  # Shown in TURN only: a script is never really timed.
_LEFT_OVER = "the last messages come after play has ended, and are never judged"


class Subjects(NamedTuple):
    """Whom the cases test, in place of our own admin."""

    settings: MatchSettings
    player: Bot | None = None
    tester: Bot | None = None
    seed: int = 0
    overrides: Collection[str] = ()  # "time" or "startup", where a case's own is not to count.


def run_case(path: Path, subjects: Subjects | None = None, plugin: str | None = None) -> Verdict:
    """A broken file gives a verdict too, so that the rest still run."""
    try:
        case = load_case(path, plugin)
    except InputError as error:
        return invalid(str(path), error)
    if subjects and subjects.player and (case.root == CASE or not subjects.tester):
        if ("startup" if case.moment == REGISTER else "time") in subjects.overrides:
            case = case._replace(seconds=None)
        try:
            verdict = judge_player(case, subjects.player, subjects.settings, subjects.seed)
        except GameNotOffered as refusal:  # A folder may hold the cases of many games.
            verdict = skipped(case, refusal.message)
    elif subjects and subjects.tester:
        from referee.admin.cases.tester import judge_tester

        verdict = judge_tester(case, subjects.tester, subjects.settings)
    else:
        verdict = judge_script(case)
    warnings = [f"{path}:{line}: warning: {text}" for line, text in case.setup.warnings]
    return verdict._replace(warnings=warnings)


def judge_script(case: Case, mutant: str | None = None) -> Verdict:
    """Plays the case's own messages. With `mutant`, against that faulty admin."""
    if case.root == CASE:
        return skipped(case, "it tests a player; give one with --player")
    channel, framer = ScriptedChannel(case.script), Framer()
    with closing(ProxyPlayer("script", channel, framer)) as player:
        for exchange in _exchanges(case, mutant):
            foul = converse(player, exchange, _SCRIPTED_SECONDS).foul
            has_more = channel.has_more() or framer.unfinished().strip()
            if foul or not has_more:
                break
    if foul and foul.rule == SCRIPT_ENDED.name:
        return _invalid(case, "the messages stop in mid-turn; add the rest, or <SILENCE/>")
    if foul:
        return after_foul(case, case.root, foul, case.rule)
    if case.root == ESAC:
        if has_more:
            return _invalid(case, f"{_LEFT_OVER}; remove them")
        return after_clean_turn(case, ESAC, ESAC, case.expected, case.setup.results(exchange))
    verdict = after_clean_turn(case, case.root, ESAC, (), ())
    return verdict._replace(message=f"{verdict.message} ({_LEFT_OVER})") if has_more else verdict


def judge_player(case: Case, bot: Bot, settings: MatchSettings, seed: int = 0) -> Verdict:
    """Puts the bot into the case's situation. Only a CASE can ask for more than a legal turn."""
    if case.moment == TURN and (why := case.setup.unplayable()):
        return skipped(case, why)
    exchange, talk = ask_player(case, bot, settings, seed)
    if talk.foul:
        return after_foul(case, CASE, talk.foul)
    if exchange.resigned:
        return after_resigning(case)
    if case.root != CASE:
        return after_clean_turn(case, CASE, CASE, (), ())
    return after_clean_turn(case, CASE, CASE, case.expected, case.setup.answer(exchange))


def ask_player(
    case: Case, bot: Bot, settings: MatchSettings, seed: int = 0
) -> tuple[Exchange, Conversation]:
    """The case's own exchange with the bot, or an earlier one in which it fouled."""
    from referee.admin.match.play import start_player

    def limit(moment: str) -> float:
        usual = settings.startup if moment == REGISTER else settings.time.seconds
        return case.seconds if case.seconds and moment == case.moment else usual

    exchanges: list[Exchange] = [Registering(0, case.dialect.grammar)]
    if case.moment != REGISTER:
        exchanges.append(case.setup.lead_in())
    if case.moment == TURN:
        exchanges.append(next(case.setup.exchanges(limit(TURN))))
    elif exchanges[-1].moment != case.moment:
        exchanges.append(case.setup.notice(case.moment))
    with closing(start_player(bot, case.game, settings, seed)) as player:
        for exchange in exchanges:
            if (talk := converse(player, exchange, limit(exchange.moment))).foul:
                break
        player.send(Goodbye("The case is over."))
    return exchange, talk


def _invalid(case: Case, problem: str) -> Verdict:
    return invalid(case.file, InputError(problem, case.file, case.line), case.root)


def _exchanges(case: Case, mutant: str | None) -> Iterable[Exchange]:
    if case.moment == TURN:
        return case.setup.exchanges(_SCRIPTED_SECONDS, mutant)
    if case.moment == REGISTER:
        return [Registering(0, case.dialect.grammar)]
    return [case.setup.notice(case.moment)]
