import pytest

from tests.pages import chromium, without_errors


@pytest.fixture(scope="module")
def tab():
    with chromium() as page:
        yield page


@pytest.fixture
def page(tab):
    with without_errors(tab):
        yield tab
