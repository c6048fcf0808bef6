import pytest

from tests.teamwork.team import CONFIG, Team


@pytest.fixture(scope="package")
def team(lab):
    with lab.server(CONFIG) as server:
        yield Team(server)
        assert not [each for each in server.log_records if each["level"] == "error"]


@pytest.fixture
def shop(team, git):
    """A directory whose `pay` needs one approval."""
    return team.new_shop(git, "plain")


@pytest.fixture
def strict_shop(team, git):
    """One whose `pay` needs the lead's approval, and the check `tests` from CI."""
    return team.new_shop(git, "strict")
