import json
from decimal import Decimal

import pytest

from nightcrawl import SettingsError, plan
from nightcrawl.job import load_job
from nightcrawl.providers.search import check_search
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where, load_settings
from stage import sites, topics

QUESTION = {"query": "backups", "question": "For how long?"}


def planned(make=plan.make_plan, **keys):
    settings = load_settings(Where())
    return make(load_job({"name": "job", **keys}, settings.currency, check_search), settings, Flags())


def test_each_search_is_priced_and_paced_as_its_provider_is():
    others = [{"query": "a", "provider": "exa", "count": 20}, {"query": "a", "provider": "brave"}, "a", "a"]
    made = planned(queries=[*others, *topics(9)], search={"provider": "searxng"}, fetch={"pages": 0})
    assert (made.queries, made.searches, made.cost.usual, made.cost.worst) == (13, 12, *[Decimal("0.022")] * 2)
    assert 10 <= made.least_seconds < 11
    assert ["storage rights" in warning for warning in made.warnings] == [True]


def test_a_crawl_counts_max_pages_at_worst_and_is_free_like_its_library_searches():
    crawls = [{"url": "https://a.example/", "max_pages": 500}, "https://b.example/"]
    made = planned(crawl=crawls, queries=topics(3), search={"provider": "library"})
    assert (made.crawls, made.fetches, made.worst_fetches, made.direct_urls) == (2, 2, 600, 0)
    assert (made.searches, made.library_searches, made.cost.worst) == (0, 3, 0)


def test_a_trial_is_priced_by_whole_rows_and_a_library_query_counts_for_each_row():
    rows = [{"site": f"https://a.example/{n}?pwd=hunter2"} for n in range(5)]
    job = load_job(
        {"name": "job", "rows": rows, "urls": "{site}", "queries": ["a", "b"], "search": {"provider": "library"}}
    )
    whole, trial = (plan.make_plan(each, load_settings(Where()), Flags()) for each in (job, job.trial(3)))
    assert [(made.library_searches, made.fetches) for made in (whole, trial)] == [(10, 5), (4, 2)]
    assert (trial.cost.usual, trial.examples[-1]) == (Decimal("0.0015"), "https://a.example/1?pwd=***")
    assert len(set(whole.examples)) == len(whole.examples) == 5


def test_pdfs_that_fetch_cannot_read_are_told_of_with_the_key_that_reads_them():
    urls = ["https://a.example/a.PDF?v=1", "https://a.example/?file=b.pdf"]
    (warning,) = planned(plan.start_warnings, urls=urls)
    assert warning.startswith("1 of 2") and "fetch.pdfs" in warning
    made = planned(urls=urls, fetch={"pdfs": "direct"})
    assert (made.warnings, made.fetches, made.cost.usual) == ((), 2, Decimal("0.00075"))


def test_instructions_and_choices_are_priced_and_only_changed_promises_no_saving():
    def cost(question=QUESTION, **answer):
        return planned(queries=[question], answer={"max_steps": 3, **answer}).cost.usual

    assert cost() == cost(only_changed=True)
    assert min(cost(instructions="Be brief. " * 30), cost(QUESTION | {"choices": topics(20)})) > cost()


def test_each_reading_adds_to_the_usual_and_the_worst_cost():
    plain, twice, whole = (
        planned(queries=[QUESTION], answer={"verify": verify, "read_chars": chars}).cost
        for verify, chars in ((False, 0), (True, 0), (True, 200_000))
    )
    assert plain.usual < twice.usual < whole.usual and plain.worst < twice.worst < whole.worst


def test_the_last_run_tells_which_cells_are_new_and_what_a_question_costs(night):
    def job(*names, **answer):
        asked = {"query": "{vendor} backup retention", "question": "For how many days does {vendor} keep backups?"}
        return {"rows": [{"vendor": name} for name in names], "queries": [asked], "answer": answer}

    def plan_of(keys):
        return json.loads(night.command("plan", night.job(**keys), "--json").out)

    assert (plan_of(job("Aster", "Cinder"))["last_run"], plan_of(job("Aster", "Cinder"))["new_cells"]) == (None, 2)
    chat = night.run(**job("Aster", "Cinder")).cost.by_kind["chat"].billed
    every, kept = (plan_of(job("Eider", "Cinder", "Aster", only_changed=is_kept)) for is_kept in (False, True))
    assert (kept["last_run"], kept["new_cells"]) == ("job@1", 1)
    assert Decimal(every["cost"]["usual"]) - Decimal(kept["cost"]["usual"]) == pytest.approx(chat)


def test_a_run_whose_model_was_free_does_not_price_one_that_is_paid_for(night, monkeypatch):
    def usual(price):
        monkeypatch.setenv("NIGHTCRAWL_INPUT_PRICE", price)
        monkeypatch.setenv("NIGHTCRAWL_OUTPUT_PRICE", price)
        return Decimal(json.loads(night.command("plan", job, "--json").out)["cost"]["usual"])

    job = night.job(queries=[QUESTION], answer={})
    paid, free = usual("5"), usual("0")
    night.run()
    assert usual("5") == paid > free


def test_questions_on_pages_read_directly_cost_nothing_with_a_model_of_ones_own(monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_CHAT_URL", "http://localhost:8080/v1")
    made = planned(crawl=sites(1), queries=[QUESTION], search={"provider": "library"}, answer={"model": "small"})
    assert (made.questions, made.cost.worst, made.needs_cap) == (1, 0, False)


def test_a_plan_needs_prices_but_no_key():
    with pytest.raises(SettingsError, match="NIGHTCRAWL_BOCHA_PRICE"):
        planned(queries=["q"], search={"provider": "bocha"})


def test_a_daily_cap_under_the_usual_cost_is_told_of(monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_DAILY_COST", "0.001")
    assert "NIGHTCRAWL_DAILY_COST" in planned(urls=sites(2)).warnings[0]


ONE_STEP = {
    "crawl": sites(1),
    "queries": [{"query": "a", "question": "A?", "pages": 1}],
    "search": {"provider": "library"},
}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"urls": sites(11)}, True),
        ({"urls": sites(10) * 2}, False),
        ({"urls": sites(11), "fetch": {"provider": "direct"}}, False),
        ({"queries": topics(2), "search": {"provider": "brave"}, "fetch": {"provider": "direct"}}, True),
        (ONE_STEP | {"answer": {"max_steps": 1, "max_tokens": 500, "read_chars": 0}}, False),
        (ONE_STEP | {"answer": {"max_steps": 1, "max_tokens": 500}}, True),
    ],
)
def test_the_quick_check_for_a_cap_agrees_with_the_plan(monkeypatch, keys, expected):
    monkeypatch.setattr(plan, "_FETCHES_THAT_NEED_A_CAP", 10)
    assert (
        planned(lambda job, settings, _flags: plan.needs_cap(job, settings), **keys)
        == planned(**keys).needs_cap
        == expected
    )


def test_before_a_run_only_the_start_of_a_large_job_is_looked_at(monkeypatch):
    monkeypatch.setattr(plan, "_CHECKED_BEFORE_A_RUN", 2)
    (warning,) = planned(plan.start_warnings, urls=[f"https://a.example/{n}.pdf" for n in range(5)])
    assert warning.startswith("2 of the first 2 ")


@pytest.mark.on("sqlite")
def test_a_crawl_is_timed_by_all_that_it_may_read(night):
    job = night.job(crawl=sites(20), fetch={"domain_qps": 2})
    said = " ".join(night.command("plan", job).out.split())
    assert "up to 2,000 fetches" in said and "about 5" in said
    assert 50 <= planned(crawl=sites(20)).crawl_seconds < 55
    assert planned(crawl=[{"url": "a.example", "find": "pricing"}]).worst_fetches == 10


def test_the_blank_cells_of_a_column_are_one_line_of_the_warning():
    rows = [{"site": f"{n}.example", "terms": ""} for n in range(40)]
    (warning,) = planned(rows=rows, urls=["{site}", "{terms}"]).warnings
    assert warning.splitlines()[1:] == [
        '  row 1 and 39 more rows: the cell under "terms" is empty. Fill it in, or remove the row.'
    ]


def test_parentheses_that_come_from_a_cell_are_warned_of():
    rows = [{"vendor": "Acme (UK) Ltd", "note": ""}, {"vendor": "Aster", "note": "(old)"}]
    (warning,) = planned(rows=rows, queries=["{vendor} pricing"]).warnings
    assert warning.startswith("1 of 2") and "parentheses" in warning
