import pytest

from tests.dashboard.team import Team
from tests.serving import serving


@pytest.fixture(scope="session")
def server():
    with serving("--allowed-host", "hearout.test,*.inside.test") as running:
        yield running
        assert '"level": "error"' not in running.output()


@pytest.fixture
def team(server):
    return Team(server)


@pytest.fixture
def rivals(server):
    return Team(server)


@pytest.fixture
def meeting(team):
    return team.meeting()
