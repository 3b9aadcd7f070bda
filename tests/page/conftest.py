import pytest
from ipm.readers import read_profile
from ipm.views.html import write_page
from profile_xml import write_profile

MOST_BYTES = 3_000_000


@pytest.fixture
def profile_of(tmp_path):
    return lambda tasks, **job: read_profile(write_profile(tmp_path / "job.ipm.xml", tasks, **job))


@pytest.fixture
def page_of(open_page, tmp_path):
    def show(profile, **options):
        write_page(profile, tmp_path / "job.html", **options)
        assert (tmp_path / "job.html").stat().st_size < MOST_BYTES
        page = open_page(tmp_path / "job.html")
        page.wait_for_selector("nav [aria-current]")
        return page

    return show
