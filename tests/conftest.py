import gc
import os
import pickle
import shutil
import signal
import sys
import tempfile

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from tests.support import referee

# Without byte-code, each worker and each command would compile everything again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, and the cores are taken.
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore Ctrl-C.
gc.set_threshold(50_000)  # By default, the collector walks the whole suite again and again.

LONGEST_FILES = {
    *("browser", "cluster", "docs", "hosted", "installing", "kits", "languages", "oracles"),
    *("real_engines", "resume", "simulations", "survival"),
}

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """All workers share one cache of builds, away from the developer's own."""
    if not hasattr(config, "workerinput"):
        cache = tempfile.TemporaryDirectory(prefix="referee-test-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ["REFEREE_CACHE"] = cache.name


def pytest_collection_modifyitems(items):
    """At the end, the longest files would leave the other workers idle."""
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in LONGEST_FILES)


@pytest.fixture(scope="session", autouse=True)
def as_on_a_users_machine():
    """Python buffers its output."""
    os.environ.pop("PYTHONUNBUFFERED", None)


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """Gives the folder of a name, which `fill` fills once for all workers. Tests only read it."""

    def shared(name, fill):
        folder = run_folder(tmp_path_factory) / name
        with FileLock(f"{folder}.lock"):
            if not (done := folder.with_name(f"{name}.done")).exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                done.touch()
        return folder

    return shared


@pytest.fixture
def demo(shared):
    """A folder in which `referee demo` has run. What it printed is in shown.txt."""

    def run(folder):
        (folder / "shown.txt").write_text(referee("demo", cwd=folder).stdout)

    return shared("demo", run)


@pytest.fixture
def one_checkup(shared, monkeypatch):
    """`referee doctor` examines this machine once, however many tests show what it found."""
    from referee.admin.doctor import checkup

    examine = checkup.examine

    def save(folder):
        (folder / "found").write_bytes(pickle.dumps(examine()))

    def saved():
        return pickle.loads((shared("checkup", save) / "found").read_bytes())

    monkeypatch.setattr(checkup, "examine", saved)


def run_folder(tmp_path_factory):
    """The temporary folder of the whole run, in which each worker has its own."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
