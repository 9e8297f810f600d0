import pytest

from evaluation.runner import Runner
from evaluation.suite_files import load_suite


@pytest.fixture(scope="session")
def suite():
    return load_suite()


@pytest.fixture(scope="session")
def runner(workspace, suite):
    return Runner(workspace, suite.starts)
