"""What users' scripts, jobs and tables depend on. A name may be added here, but never changed or removed."""

import json

import click
import pytest
from click.testing import CliRunner

import nightcrawl
from nightcrawl.api.public import RunOptions, StoreOptions
from nightcrawl.cli import cli
from nightcrawl.job.format.keys import JOB, KEYS
from nightcrawl.sandbox import page, prose

pytestmark = pytest.mark.on("sqlite")

WHERE = "--db --env-file --sandbox -v --verbose"
LIMITS = "--deadline --max-cost --max-calls"
SEARCH = "count sites exclude_sites phrases exclude lang after before localization need_content min_score min_authority"
CALLS, COST = "total billed free unknown retries", "currency billed at_most"
TIME = "timestamp[us, tz=UTC]"
PLACE = {"run": "string", "query_id": "string", "row": "int64", "query": "string"}


def names(text):
    return set(text.split())


def typed(kind, text):
    return dict.fromkeys(text.split(), kind)


def test_the_packages_names():
    assert set(nightcrawl.__all__) == names(
        "run run_async table Status NightcrawlError UsageError SettingsError JobError UnknownRunError DatabaseError "
        "OutputError"
    )
    assert all(callable(getattr(nightcrawl, name)) for name in nightcrawl.__all__)
    assert StoreOptions.__optional_keys__ == names("db env_file sandbox")
    assert RunOptions.__optional_keys__ == names("db env_file sandbox new first deadline max_cost max_calls")


def test_the_commands_and_their_flags():
    flags = {
        name: {flag for param in command.params if isinstance(param, click.Option) for flag in param.opts}
        for name, command in cli.commands.items()
    }
    assert flags == {
        "init": set(),
        "plan": names(f"--json {WHERE}"),
        "run": names(f"--new --first {LIMITS} --json {WHERE}"),
        "resume": names(f"{LIMITS} --retry-failed --json {WHERE}"),
        "stop": names(WHERE),
        "status": names(f"--json {WHERE}"),
        "show": names(f"--json {WHERE}"),
        "export": names(f"-o --output --table --format --raw --into {WHERE}"),
        "report": names(f"-o --output {WHERE}"),
        "correct": names(f"--row --query --value --accept --clear --note {WHERE}"),
        "score": names(f"--json {WHERE}"),
        "review": names(f"--port --no-open {WHERE}"),
        "diff": names(f"--all --json {WHERE}"),
        "find": names(f"--limit --json {WHERE}") - {"-v"},
        "costs": names(f"--since --json {WHERE}"),
        "prune": names(f"--older-than --yes {WHERE}"),
        "doctor": names(f"--live --model --notify {WHERE}"),
        "copy": set(),
        "mcp": names(f"--max-cost --model {WHERE}"),
        "schema": set(),
        "completion": set(),
    }


def test_the_keys_of_a_job():
    released = {
        JOB: names(
            "name rows queries urls search fetch retry budget min_coverage deadline timezone reuse outputs answer"
        ),
        "rows": names("file encoding sheet"),
        "a query": names(f"query id question pages {SEARCH}"),
        "search": names(SEARCH),
        "fetch": names("pages stand_ins check_content domain_qps domains"),
        "retry": names("attempts backoff max_wait outage_wait"),
        "budget": names("cost calls retries"),
        "an output": names("path table raw"),
        "answer": names("model max_steps max_tokens concurrency page_chars"),
    }
    assert [key for section, keys in released.items() for key in keys if key not in KEYS[section]] == []


def test_the_fields_of_each_commands_json(night):
    def printed(*words):
        return json.loads(CliRunner().invoke(cli, [*words, "--json"], catch_exceptions=False).stdout)

    night.sandbox.fetch = lambda call: page(f"{prose(call.target, 3)}\n\nThe tides turn twice a day.")
    night.run(urls=["https://a.example/"])
    status, costs = printed("status", "job"), printed("costs")
    assert set(status) == names(
        "run state reason detail sandbox trial started_at active_at deadline queries direct_urls invalid pending "
        "under_min_coverage urls calls cost crawls stored failed_answers answer_failure cells left_out"
    )
    assert set(status["queries"]) == set(status["direct_urls"]) == names("total covered")
    assert set(status["urls"]) == names("content_received discovered unavailable")
    for key, fields in (("calls", CALLS), ("cost", COST)):
        assert set(status[key]) == names(f"{fields} by_kind by_provider") and costs[key] == status[key]
        lanes = {lane: set(values) for lane, values in status[key]["by_kind"].items()}
        assert lanes == dict.fromkeys(["search", "fetch", "chat"], names(fields))
    assert set(costs) == names("since sandbox calls cost other_currencies breakdown")
    assert set(costs["breakdown"][0]) == names(f"day job calls billed_calls free_calls unknown_calls {COST}")
    assert set(printed("diff", "job")) >= names("run older new changed dropped unchanged")
    assert set(printed("find", "tides")[0]) == names("url title excerpt run fetched_at")
    assert set(printed("plan", str(night.folder / "job.yaml"))) >= names(
        "job queries direct_urls invalid questions searches fetches worst_fetches cost needs_cap least_seconds "
        "deadline examples warnings"
    )


def test_the_columns_of_each_table_with_their_order_and_types(night):
    status = night.run(rows=[{"Vendor": "Aster"}], queries=["{vendor} tides"])
    expected = {
        "results": PLACE
        | {"question": "string", "rank": "int64"}
        | typed("string", "url domain title state reason")
        | {"http_status": "int64", "alternative": "bool"}
        | typed("int64", "attempts attempts_left billed_calls")
        | {"score": "double", "authority": "int64", "published": "date32[day]"}
        | typed("string", "site_name snippet summary excerpt content content_source content_sha256 rejected_text")
        | {"fetched_at": TIME, "reused": "bool", "change": "string", "row_Vendor": "string"},
        "queries": PLACE
        | {"question": "string", "results": "int64", "pages_read": "int64", "covered": "bool"}
        | typed("string", "gap best_url excerpt answer verdict row_Vendor"),
        "calls": typed("string", "run kind target")
        | {"attempt": "int64", "started_at": TIME, "duration_ms": "int64", "http_status": "int64"}
        | {"billing": "string", "cost": "decimal128(19, 9)", "request_id": "string", "error": "string"},
        "claims": PLACE
        | typed("string", "claim url quote")
        | {"accepted": "bool", "rejection": "string", "fetched_at": TIME, "row_Vendor": "string"},
    }
    for table, columns in expected.items():
        schema = nightcrawl.table(status, table).schema
        released = [(field.name, str(field.type)) for field in schema if field.name in columns]
        assert released == list(columns.items()), table
        assert schema.names[: len(columns) - 1] == list(columns)[:-1], "new columns follow the released ones"
