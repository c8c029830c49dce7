import pytest

from tests.plan.cloud import Cloud
from tests.plan.today import TodaysCloud


@pytest.fixture
def cloud(tmp_path):
    return Cloud(tmp_path)


@pytest.fixture
def today(tmp_path):
    return TodaysCloud(tmp_path)
