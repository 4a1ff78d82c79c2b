import re
from ipaddress import ip_network
from pathlib import Path

import pytest
from yarl import URL

from nightcrawl.settings import VARIABLES, Settings, Where, config_file, load_settings, read_variables

KEY = "sk-0123456789abcdef"
FETCH = {("fetch", "deepseek")}


def store(text):
    config_file().parent.mkdir(parents=True)
    config_file().write_text(text)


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


def test_a_models_context_and_options_are_read_from_a_file_with_no_quotes(load):
    settings = load('NIGHTCRAWL_CHAT_CONTEXT=4096\nNIGHTCRAWL_CHAT_OPTIONS={"thinking": {"type": "disabled"}}')
    assert (settings.chat_context, settings.chat_options) == (4096, {"thinking": {"type": "disabled"}})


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
def test_a_broken_line_of_ours_is_named_and_not_shown(load, fault, line):
    said = fault(load, line.format(KEY))
    assert "account.env: DEEPSEEK_API_KEY cannot be read" in said and KEY not in said


def test_a_broken_line_does_not_hide_where_to_send_word_of_it():
    store("NIGHTCRAWL_DB: runs.db\nNIGHTCRAWL_NOTIFY=json://127.0.0.1")
    assert read_variables(None)["NIGHTCRAWL_NOTIFY"] == "json://127.0.0.1"


def test_a_file_that_would_be_misread_is_refused(load, fault):
    assert "single quotes" in fault(load, rb'NIGHTCRAWL_DB="C:\new\runs.db"')
    assert "Save it again as UTF-8" in fault(load, "NIGHTCRAWL_DB=数据.db".encode("gbk"))


@pytest.mark.parametrize("name", ["missing.env", "."])
def test_an_env_file_that_cannot_be_read_is_named(tmp_path, fault, name):
    assert f"{tmp_path / name} cannot be read" in fault(load_settings, Where(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "values", "advice"),
    [
        ("NIGHTCRAWL_FETCH_QPS", ["fast", "0", "-1", "nan", "inf"], "such as 25"),
        ("NIGHTCRAWL_CHAT_TIMEOUT", ["45s", "0"], "seconds"),
        ("NIGHTCRAWL_CHAT_URL", ["https://a.example?api-version=1&key=secret"], "a query"),
        ("NIGHTCRAWL_CHAT_CONTEXT", ["8k", "32", "4096.5"], "such as 8192"),
        (
            "NIGHTCRAWL_CHAT_OPTIONS",
            ["{a: secret}", '["secret"]', '{"a": NaN}', r'{"a": "\ud800"}', "[" * 9999],
            "JSON",
        ),
        ("NIGHTCRAWL_CHAT_OPTIONS", ['{"messages": "secret"}', '{"tools": []}'], "what the model is given"),
        ("NIGHTCRAWL_CHAT_OPTIONS", ['{"model": "secret"}', '{"Model": "secret"}'], "answer.model"),
        ("NIGHTCRAWL_CHAT_OPTIONS", ['{"maxTokens": 9}', '{"options": {"num_predict": -1}}'], "answer.max_tokens"),
        ("NIGHTCRAWL_CHAT_OPTIONS", ['{"n": 2}', '{"service_tier": "priority"}'], "cost more"),
        ("NIGHTCRAWL_CHAT_OPTIONS", ['{"stream": true}'], "cannot set stream"),
        ("NIGHTCRAWL_SEARCH_PRICE", ["$1", "0,75", "-1", "NaN", "1e99"], "such as 0.75"),
        ("NIGHTCRAWL_DAILY_COST", ["$5", "5 USD", "-1", "inf"], "without a currency"),
        ("NIGHTCRAWL_BRAVE_QPS", ["0"], "such as 25"),
        ("NIGHTCRAWL_CONTACT", ["me\nCookie: secret", "张三"], "e-mail address"),
        ("NIGHTCRAWL_PRIVATE_HOSTS", ["http://wiki/", "wiki:8080", "10.0.0.0/33", "10.1", "*"], "address ranges"),
        ("SEARXNG_URL", ["localhost:8888"], "such as https://"),
        ("BRAVE_SEARCH_API_KEY", ["a secret"], "Copy the key again"),
        ("NIGHTCRAWL_CURRENCY", ["$", "dollars"], "USD or CNY"),
        ("DEEPSEEK_API_KEY", ["Bearer secret", '"secret"', "“secret”", "secret\nmore"], "Copy the key again"),
        ("DEEPSEEK_BASE_URL", ["a.example", "ftp://a.example", "https://", "https://a..example"], "such as https://"),
        ("NIGHTCRAWL_CHAT_URL", ["http://me:secret@a.example", "http://a.example?secret", "http://a:x"], "such as"),
    ],
)
def test_a_bad_value_gets_one_line_that_names_the_variable_and_holds_no_secret(load, fault, name, values, advice):
    for value in values:
        said = fault(load, **{name: value})
        assert said.startswith(name) and advice in said and "secret" not in said, value


def test_no_secret_shows_when_the_settings_are_printed(load):
    names = [
        "EXA_API_KEY",
        "DEEPSEEK_API_KEY",
        "NIGHTCRAWL_CHAT_KEY",
        "NIGHTCRAWL_DB",
        "NIGHTCRAWL_NOTIFY",
        "HTTPS_PROXY",
    ]
    settings = load(**dict.fromkeys(names, "secret"))
    assert "secret" not in f"{settings} {settings!r}"


def test_a_missing_key_says_where_to_put_one_and_how_to_do_without(load, fault):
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
def test_an_unusable_proxy_stops_only_commands_that_make_calls(load, fault, proxy):
    said = fault(load(DEEPSEEK_API_KEY=KEY, HTTP_PROXY=proxy).require, FETCH)
    assert said.startswith("HTTP_PROXY") and "secret" not in said


@pytest.mark.parametrize(
    ("url", "is_direct"),
    [("10.2.3.4", True), ("10.3.0.1", False), ("[fd00::7]:81", True), ("x.corp.example", True), ("a.example", False)],
)
def test_no_proxy_in_a_settings_file_takes_address_ranges(load, url, is_direct):
    settings = load("HTTP_PROXY=proxy:1\nNO_PROXY='10.2.0.0/16, fd00::/8 *.corp.example'")
    assert (settings.proxy_for(URL(f"http://{url}")) is None) == is_direct


def test_private_hosts_are_names_and_ranges_as_people_type_them(load):
    hosts = load(
        NIGHTCRAWL_PRIVATE_HOSTS="Wiki.Corp.Example., 10.2.3.4/16，[::1] *.lab.example;内网.example"
    ).private_hosts
    networks = (ip_network("10.2.0.0/16"), ip_network("::1"))
    assert hosts == ("wiki.corp.example", *networks, ".lab.example", "内网.example".encode("idna").decode())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("NIGHTCRAWL_FECTH_QPS", "NIGHTCRAWL_FETCH_QPS"),
        ("NIGHTCRAWL_DAILY_CAP", "NIGHTCRAWL_DAILY_COST"),
        ("NIGHTCRAWL_DATABASE", "NIGHTCRAWL_DB"),
        ("NIGHTCRAWL_BRAVE_KEY", "BRAVE_API_KEY"),
        ("NIGHTCRAWLER_DB", "NIGHTCRAWL_DB"),
        ("nightcrawl_db", "NIGHTCRAWL_DB"),
        ("NIGHTCRAWL_ZZZ", "docs/settings.md"),
    ],
)
def test_a_misspelt_name_is_refused_in_a_file_and_in_the_environment(load, fault, typed, meant):
    for said in (fault(load, f"{typed}=secret"), fault(load, f"{typed}: secret"), fault(load, **{typed: "secret"})):
        assert f"{typed} is not a setting" in said and meant in said and "secret" not in said


def test_names_that_a_container_platform_sets_are_left_alone(load):
    names = ["SERVICE_HOST", "PORT", "DB_PORT_5432_TCP_ADDR", "VERSION"]
    assert load(**{f"NIGHTCRAWL_{name}": "1" for name in names}).db is None


def test_the_settings_of_version_1_are_still_read():
    ours = "DB SEARCH_QPS FETCH_QPS SEARCH_PRICE FETCH_PRICE CURRENCY TIMEOUT CHAT_TIMEOUT NOTIFY CHAT_URL CHAT_KEY"
    ours += " INPUT_PRICE CACHED_INPUT_PRICE OUTPUT_PRICE"
    assert {"DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL", *(f"NIGHTCRAWL_{name}" for name in ours.split())} <= {*VARIABLES}


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    general = re.compile(r"NIGHTCRAWL_(SEARXNG|BRAVE|TAVILY|EXA|BOCHA)_")
    assert [name for name in VARIABLES if f"`{general.sub('NIGHTCRAWL_<PROVIDER>_', name)}`" not in manual] == []
    for field in Settings.model_fields.values():
        if field.alias and field.default:
            assert re.search(rf"`{field.alias}` \| `?{field.default}`? \|", manual), field.alias
