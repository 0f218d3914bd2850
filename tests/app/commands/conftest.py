import pytest


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    """For what `grade` keeps between runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAZEGAP_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
