import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def as_on_a_users_machine():
    """Builds are cached away from the developer's own, and Python buffers its output."""
    os.environ.pop("PYTHONUNBUFFERED", None)
    with tempfile.TemporaryDirectory(prefix="referee-test-cache-") as cache:
        os.environ["REFEREE_CACHE"] = cache
        yield
