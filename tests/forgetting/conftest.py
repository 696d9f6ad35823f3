import pytest

from tests.site import Site


@pytest.fixture
async def bare_site(discord, settings):
    """With the real worker process and index sizes."""
    site = Site(discord, settings)
    yield site
    await site.stop()


@pytest.fixture
def site(bare_site):
    bare_site.use_small_indexes()
    return bare_site


@pytest.fixture
async def live(site):
    await site.start()
    return site
