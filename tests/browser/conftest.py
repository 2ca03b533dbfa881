import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.browser.team import Team
from tests.serving import DEADLINE, serving

expect.set_options(timeout=DEADLINE * 1000)


@pytest.fixture(scope="package")
def browser():
    if not chromium.executable():
        pytest.skip(chromium.MISSING)
    with chromium.chromium() as started:
        yield started


@pytest.fixture(scope="package")
def server(browser):
    with serving() as started:
        yield started


@pytest.fixture
def team(server, browser):
    with Team(server, browser) as made:
        yield made
