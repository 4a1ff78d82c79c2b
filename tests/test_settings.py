import pytest
from yarl import URL

from nightcrawl.errors import SettingsError
from nightcrawl.settings import Where, config_file, load_settings, read_variables

KEY = "sk-0123456789abcdef"
FETCH = {("fetch", "deepseek")}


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


def store(text):
    config_file().parent.mkdir(parents=True)
    config_file().write_text(text)


def fault(action, *arguments, **keywords):
    with pytest.raises(SettingsError) as caught:
        action(*arguments, **keywords)
    (line,) = str(caught.value).splitlines()
    return line


def test_the_defaults_are_the_services_own(load, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_BASE_URL")
    settings = load()
    assert (settings.base_url, settings.search_qps, settings.fetch_qps) == ("https://api.deepseek.com", 100, 25)
    assert (settings.timeout, settings.chat_timeout, settings.currency) == (45, 660, "USD")


def test_a_flag_beats_the_env_file_which_beats_the_environment_which_beats_the_config_folder(load):
    store("NIGHTCRAWL_DB=stored\nNIGHTCRAWL_FETCH_QPS=3")
    assert load().db == "stored"
    assert load(NIGHTCRAWL_DB="exported").db == "exported"
    assert load("NIGHTCRAWL_DB=named").db == "named"
    settings = load("NIGHTCRAWL_DB=named", db="flag")
    assert (settings.db, settings.fetch_qps) == ("flag", 3)


def test_a_blank_value_is_not_set(load):
    store(f"DEEPSEEK_API_KEY={KEY}")
    settings = load("DEEPSEEK_API_KEY=\nNIGHTCRAWL_TIMEOUT", DEEPSEEK_API_KEY=" ", NIGHTCRAWL_FETCH_QPS="")
    assert (settings.api_key, settings.timeout, settings.fetch_qps) == (KEY, 45, 25)


def test_the_working_folder_is_not_searched(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("NIGHTCRAWL_DB=strangers.db")
    assert load().db is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_env_file_is_read_as_people_save_it(load, encoding, newline):
    lines = [
        f'export DEEPSEEK_API_KEY="{KEY}"',
        "# 账户: NIGHTCRAWL_TIMEOUT is left alone",
        "",
        "  NIGHTCRAWL_FETCH_QPS = 5  # at launch",
        "a line for another program",
        "OLD_DEEPSEEK_API_KEY=$DEEPSEEK_API_KEY",
        r"NIGHTCRAWL_DB='C:\new\runs.db'",
        "NIGHTCRAWL_NOTIFY=json://me:p${a}s#s@127.0.0.1",
    ]
    settings = load(newline.join(lines).encode(encoding))
    assert (settings.api_key, settings.fetch_qps, settings.db) == (KEY, 5, r"C:\new\runs.db")
    assert settings.notify == "json://me:p${a}s#s@127.0.0.1"


@pytest.mark.parametrize(
    "line",
    ['DEEPSEEK_API_KEY="{}', "DEEPSEEK_API_KEY: {}", "set DEEPSEEK_API_KEY={}", '$env:DEEPSEEK_API_KEY="{}"'],
)
def test_a_broken_line_of_ours_is_named_and_not_shown(load, line):
    said = fault(load, line.format(KEY))
    assert "account.env: DEEPSEEK_API_KEY cannot be read" in said and KEY not in said


def test_a_broken_line_does_not_hide_where_to_send_word_of_it():
    store("NIGHTCRAWL_DB: runs.db\nNIGHTCRAWL_NOTIFY=json://127.0.0.1")
    assert read_variables(None)["NIGHTCRAWL_NOTIFY"] == "json://127.0.0.1"


def test_a_file_that_would_be_misread_is_refused(load):
    assert "single quotes" in fault(load, rb'NIGHTCRAWL_DB="C:\new\runs.db"')
    assert "Save it again as UTF-8" in fault(load, "NIGHTCRAWL_DB=数据.db".encode("gbk"))


@pytest.mark.parametrize("name", ["missing.env", "."])
def test_an_env_file_that_cannot_be_read_is_named(tmp_path, name):
    assert f"{tmp_path / name} cannot be read" in fault(load_settings, Where(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "values", "mend"),
    [
        ("NIGHTCRAWL_FETCH_QPS", ["fast", "0", "-1", "nan", "inf"], "such as 25"),
        ("NIGHTCRAWL_CHAT_TIMEOUT", ["45s", "0"], "seconds"),
        ("NIGHTCRAWL_SEARCH_PRICE", ["$1", "0,75", "-1", "NaN", "1e99"], "such as 0.75"),
        ("NIGHTCRAWL_CURRENCY", ["$", "dollars"], "USD or CNY"),
        ("DEEPSEEK_API_KEY", ["Bearer secret", '"secret"', "“secret”", "secret\nmore"], "Copy the key again"),
        ("DEEPSEEK_BASE_URL", ["a.example", "ftp://a.example", "https://", "https://a..example"], "such as https://"),
        ("NIGHTCRAWL_CHAT_URL", ["http://me:secret@a.example", "http://a.example?secret", "http://a:x"], "such as"),
    ],
)
def test_a_bad_value_gets_one_line_that_names_the_variable_and_holds_no_secret(load, name, values, mend):
    for value in values:
        said = fault(load, **{name: value})
        assert said.startswith(name) and mend in said and "secret" not in said, value


def test_no_secret_shows_when_the_settings_are_printed(load):
    names = ["DEEPSEEK_API_KEY", "NIGHTCRAWL_CHAT_KEY", "NIGHTCRAWL_DB", "NIGHTCRAWL_NOTIFY", "HTTPS_PROXY"]
    settings = load(**dict.fromkeys(names, "secret"))
    assert "secret" not in f"{settings} {settings!r}"


def test_a_missing_key_says_where_to_put_one_and_how_to_do_without(load):
    said = fault(load().require, FETCH)
    assert "DEEPSEEK_API_KEY" in said and "--sandbox" in said and str(config_file()) in said


def test_a_rehearsal_takes_no_key_database_or_proxy_from_the_account(load):
    settings = load(sandbox=True, DEEPSEEK_API_KEY="<your key>", NIGHTCRAWL_DB="real.db", HTTP_PROXY="socks5://a:1")
    settings.require(FETCH)
    assert (settings.api_key, settings.db, settings.proxies) == (None, None, {})
    assert load(sandbox=True, db="own.db").db == "own.db"


def test_a_proxy_follows_the_same_precedence_in_either_case(load):
    assert load(HTTPS_PROXY="upper:1", https_proxy="lower:1").proxies == {"https": "lower:1"}
    assert load("HTTPS_PROXY=named:1").proxies == {"https": "named:1"}


@pytest.mark.parametrize("url", ["https://api.a.example", "https://b.example", "http://[::1]:8000"])
def test_no_proxy_takes_domains_default_ports_and_ipv6(load, url):
    settings = load(HTTPS_PROXY="proxy:1", HTTP_PROXY="proxy:1", NO_PROXY=".a.example,b.example:443,::1")
    assert settings.proxy_for(URL(url)) is None
    assert settings.proxy_for(URL("https://nota.example")) == URL("http://proxy:1")


@pytest.mark.parametrize("proxy", ["socks5://me:secret@proxy:1", "http://proxy:x", "http://我:secret@proxy:1"])
def test_an_unusable_proxy_stops_only_commands_that_make_calls(load, proxy):
    said = fault(load(DEEPSEEK_API_KEY=KEY, HTTP_PROXY=proxy).require, FETCH)
    assert said.startswith("HTTP_PROXY") and "secret" not in said
