import pytest

from tests.dashboard.team import Team
from tests.serving import serving


@pytest.fixture(scope="package")
def server():
    """Its clock sends nothing, however slowly the tests run."""
    patient = ("--alert-wait", 10**6, "--end-after", 10**6)
    with serving("--allowed-host", "hearout.test,*.inside.test", *patient) as running:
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
