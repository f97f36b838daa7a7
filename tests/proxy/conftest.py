import pytest

from referee.proxy.sandbox import supervised_process


@pytest.fixture
def own_supervisors(monkeypatch):
    """They have no warm process yet, and leave none behind."""
    monkeypatch.setattr(supervised_process, "_idle", idle := {})
    yield
    for supervisor in (each for kind in idle.values() for each in kind):
        supervisor.close()
