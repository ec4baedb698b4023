import pytest

from tests.watcher.gateways.hermes.homes import HermesHome


@pytest.fixture
def hermes(tmp_path):
    return HermesHome(tmp_path)
