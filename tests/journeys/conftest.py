import pytest

from harness.serve import Served


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One running service, for the tests that neither stop nor break it."""
    with Served(tmp_path_factory.mktemp("served")) as service:
        yield service
