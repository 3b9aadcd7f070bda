import pytest
from ipm.readers import read_profile
from profile_xml import write_profile


@pytest.fixture
def profile_of(tmp_path):
    return lambda tasks, **job: read_profile(write_profile(tmp_path / "job.ipm.xml", tasks, **job))
