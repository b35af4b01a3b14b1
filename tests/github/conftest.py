import pytest
from github_stand_in import StandIn


@pytest.fixture
def github(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    stand_in = StandIn()
    yield stand_in
    stand_in.close()
