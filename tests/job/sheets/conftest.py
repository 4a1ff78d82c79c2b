import pytest
import xlsxwriter

from nightcrawl.job import load_job
from nightcrawl.providers.search import check_search


@pytest.fixture
def load(tmp_path):
    def load(content=None, rows="rows.csv", work="queries: '{vendor} export'"):
        if content is not None:
            (tmp_path / "rows.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "job.yaml").write_text(f"rows: {rows}\n{work}\n", encoding="utf-8")
        return load_job(tmp_path / "job.yaml", check_search=check_search)

    return load


@pytest.fixture
def workbook(tmp_path):
    return xlsxwriter.Workbook(tmp_path / "rows.xlsx")
