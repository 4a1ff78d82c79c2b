import pytest

from nightcrawl.errors import SettingsError
from nightcrawl.settings import Where, load_settings


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Sets the variables, and loads the settings with an env file that holds `file`."""

    def load(file=None, db=None, sandbox=False, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        path = tmp_path / "account.env"
        if file is not None:
            path.write_bytes(file.encode() if isinstance(file, str) else file)
        return load_settings(Where(None if file is None else path, db, sandbox))

    return load


@pytest.fixture
def fault():
    """The one line of the SettingsError that an action raises."""

    def fault(action, *arguments, **keywords):
        with pytest.raises(SettingsError) as caught:
            action(*arguments, **keywords)
        (line,) = str(caught.value).splitlines()
        return line

    return fault
