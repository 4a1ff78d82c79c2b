import json

import pytest

from nightcrawl.errors import JobError
from nightcrawl.job import load_job
from nightcrawl.providers.search import check_search


@pytest.fixture
def load(tmp_path):
    """Loads a job from its text, or from its keys."""

    def load(text=None, file="job.yaml", currency="USD", **keys):
        text = json.dumps(keys) if text is None else text
        path = tmp_path / file
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_job(path, currency, check_search)

    return load


@pytest.fixture
def faults(load, tmp_path):
    def faults(text=None, **keys):
        with pytest.raises(JobError) as error:
            load(text, **keys)
        return str(error.value).replace(str(tmp_path / "job.yaml"), "job.yaml").splitlines()

    return faults
