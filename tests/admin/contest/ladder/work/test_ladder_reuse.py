import os

import pytest

from tests.launching import marked
from tests.reusing import engine, handed_in, reports


@pytest.mark.parametrize("reuse", [None, True])
def test_a_reference_engine_is_kept_and_an_upload_only_on_the_operators_word(course, reuse):
    mark = f"mark{os.urandom(6).hex()}"
    references = {"engine": engine(mark)}
    course.open(game="chess", options={"max-plies": 2}, references=references, reuse=reuse).start()
    course.verdict(course.upload("Ann", handed_in()))
    course.wait(lambda: len(course.matches("ranked", team=course.who("Ann").team)) >= 2)
    course.stop()
    assert not marked(mark)
    oldest = {"engine": 0, "Ann": 0}
    for match in course.matches("ranked"):
        log = course.log(match.match.id)
        for seat, player in enumerate(log.result.players):
            name = "Ann" if "Ann" in player.name else "engine"
            oldest[name] = max(
                [oldest[name], *(r.match for r in reports(log.stderr.get(seat, "")))]
            )
    assert oldest["engine"] > 1 and (oldest["Ann"] > 1) == bool(reuse)
