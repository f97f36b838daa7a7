import pytest

from referee.proxy.bot import Limits
from referee.proxy.intake import BotBuilder
from referee.proxy.sandbox import choose_tier
from referee.proxy.sandbox.run import run_confined


@pytest.fixture(scope="session")
def tier():
    return choose_tier("auto")


@pytest.fixture
def builder(tier, tmp_path):
    return BotBuilder(tier, base=tmp_path)


@pytest.fixture
def sandboxed(tier):
    if tier == "none":
        pytest.skip("this machine has no sandbox")


@pytest.fixture
def write(tmp_path):
    """Writes files, given as text or bytes by relative path, into a folder and returns it."""

    def write(files, name="ada"):
        (tmp_path / name).mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def says(tier):
    """What a prepared bot prints when it is run in the sandbox."""

    def says(bot, limits=Limits(), tier=tier):  # noqa: B008
        assert bot.failure is None, f"{bot.failure}\n{bot.build_output}"
        return run_confined(bot.command, limits, tier, 60).output.strip()

    return says
