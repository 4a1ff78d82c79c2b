from datetime import UTC, datetime
from pathlib import Path
from shutil import copy

import pytest

import nightcrawl
from nightcrawl.sandbox import found, result
from nightcrawl_db import runs

pytestmark = pytest.mark.on("sqlite")


def test_a_true_quote_is_cited_under_any_spelling_of_its_url(scene, night):
    scene.play(scene.submit("HTTPS://Acme.example:443/docs?utm_source=x#top"))
    (claim,) = night.rows("claims")
    assert scene.outcome == ("cited", "Yes")
    assert (claim["url"], claim["quote"], claim["accepted"], claim["rejection"]) == (scene.READ, scene.FACT, True, None)
    assert claim["fetched_at"] == night.rows()[0]["fetched_at"]


def test_only_the_text_of_a_readable_page_supports_a_claim(scene, night, sandbox):
    wall, lost = "https://a.example/wall", "https://b.example/404"
    sandbox.search = lambda call: found(wall, lost, scene.READ, result(scene.LEAD, summary=scene.FACT))
    claims = [
        (scene.READ, scene.FACT, "True", None),
        (scene.READ, "Acme also exports Avro.", "Invented", "not on that page"),
        (scene.READ, scene.FACT, "", "claim is blank"),
        (scene.LEAD, scene.FACT, "From a summary", "No page was read"),
        (scene.EXTRA, scene.FACT, "Never read", "No page was read"),
        (wall, "You must sign in to view this page.", "From a wall", "could not be read"),
        (lost, scene.FACT, "From a failure", "could not be read"),
        ("my memory", scene.FACT, "No URL", "cannot be used"),
    ]
    made = [{"url": url, "quote": quote, "claim": claim} for url, quote, claim, _ in claims]
    scene.play(("submit_answer", {"answer": "Yes", "claims": made}), answer={"max_steps": 1})
    assert scene.outcome == ("unconfirmed", None)
    for row, (*_, why) in zip(night.rows("claims"), claims, strict=True):
        assert row["accepted"] if why is None else why in row["rejection"] and not row["accepted"], row
    assert sorted(night.targets("fetch")) == sorted([wall, lost, scene.READ])


def test_a_rejected_claim_goes_back_with_its_reason_and_stays_in_the_table(scene, night):
    scene.play(scene.submit(quote="Acme also exports Avro.", answer="Avro too"), scene.submit())
    assert "Claim 1: The quote is not on that page" in scene.told()[0]
    assert [claim["accepted"] for claim in night.rows("claims")] == [False, True]
    assert scene.outcome == ("cited", "Yes")


def test_a_claim_is_stored_once_however_often_it_is_submitted_with_a_reason_for_a_reader(scene, night):
    quotes = [scene.FACT, "exports its records as Parquet", "Acme also exports Avro."]
    made = [{"claim": "It exports", "url": scene.READ, "quote": quote} for quote in quotes]
    scene.play(("submit_answer", {"answer": "Yes", "claims": made}), answer={"max_steps": 3})
    stored = [(claim["quote"], claim["rejection"]) for claim in night.rows("claims")]
    assert stored == [(scene.FACT, None), (quotes[2], "The quote is not on that page.")]
    assert (scene.outcome, len(scene.turns)) == (("unconfirmed", None), 3) and "Copy the page's" in scene.told()[0]


def test_a_claim_that_was_rejected_and_later_accepted_has_a_row_for_each(scene, night):
    in_marks = scene.submit(scene.EXTRA, quote=f"“{scene.FACT}”")
    scene.play(in_marks, ("fetch_page", {"url": scene.EXTRA}), in_marks)
    made = [(claim["quote"], claim["accepted"]) for claim in night.rows("claims")]
    assert made == [(scene.FACT, False), (scene.FACT, True)]


def test_an_answer_is_asked_for_again_when_its_page_is_rejected_by_an_edit(scene, night):
    keys = {"urls": ["https://other.example/"], "answer": {"max_steps": 1}}
    scene.play(scene.submit(), **keys)
    with night.store() as store, store.database.writing() as tx:
        runs.reopen(tx, 1)
    status = scene.play(scene.submit(), **keys, fetch={"pages": 1, "reject": ["Parquet"]})
    assert (status.run, scene.outcome) == ("job@1", ("unconfirmed", None))
    assert not any(claim["accepted"] for claim in night.rows("claims"))


@pytest.mark.parametrize(("value", "cell"), [("30", ("30", "cited")), (3, ("3", "inferred"))])
def test_a_number_is_cited_only_if_a_quote_states_it_and_the_sheet_gets_that_quote(scene, night, value, cell):
    stated = "Backups are kept for thirty (30) days."
    scene.text += f" {stated}"
    made = [{"claim": "See the quote", "url": scene.READ, "quote": quote} for quote in (scene.FACT, stated)]
    scene.play(("submit_answer", {"value": value, "claims": made}), queries=scene.asked(id="days", type="number"))
    (row,) = night.rows("sheet")
    assert scene.cell == cell and row["days_url"] == scene.READ
    assert row["days_quote"] == (stated if cell[1] == "cited" else scene.FACT)


@pytest.mark.parametrize(("steps", "cell"), [(1, (None, "unconfirmed")), (2, ("CSV", "cited"))])
def test_a_wrong_value_goes_back_while_steps_remain_and_never_reaches_the_sheet(scene, steps, cell):
    asked = scene.asked(choices=["CSV", "XML"])
    scene.play(scene.submit(value="Avro"), scene.submit(value="csv"), queries=asked, answer={"max_steps": steps})
    assert scene.cell == cell
    assert all('must be one of ["CSV", "XML"]' in said for said in scene.told("user") + scene.told())


def test_the_users_instructions_go_with_every_question(scene):
    scene.play(scene.submit(), queries=scene.asked(2), answer={"instructions": "Count the free plan only."})
    assert [turn.body["messages"][0]["content"].endswith("free plan only.") for turn in scene.turns] == [True, True]


def test_an_answer_without_claims_is_unconfirmed_at_once(scene):
    scene.play(("submit_answer", {"answer": "Surely", "claims": []}))
    assert (scene.outcome, len(scene.turns)) == (("unconfirmed", None), 1)


def test_accepted_claims_stand_in_for_a_blank_answer(scene):
    scene.play(scene.submit(answer=" "), answer={"max_steps": 1})
    assert scene.outcome == ("cited", "It exports Parquet")


def test_of_two_answers_at_once_a_true_one_does_not_carry_a_false_one(scene):
    scene.play([scene.submit(), scene.submit(quote="Acme also exports Avro.")], answer={"max_steps": 2})
    assert scene.outcome == ("unconfirmed", None)


def test_only_a_job_with_answer_and_a_query_with_a_question_call_the_model(scene, night):
    night.run(queries=scene.keys()["queries"])
    assert (scene.turns, scene.outcome) == ([], (None, None))
    scene.play(scene.submit(), queries=["no question", *scene.keys()["queries"]])
    assert [row["verdict"] for row in night.rows("queries")] == [None, "cited"] and len(scene.turns) == 1


def test_a_row_that_cannot_be_searched_is_unconfirmed_without_a_call(scene, night):
    rows = [{"vendor": "Acme"}, {"vendor": "Too long " * 20}]
    scene.play(scene.submit(), rows=rows, queries=[{"query": "{vendor} export", "question": "Can {vendor}?"}])
    assert [row["verdict"] for row in night.rows("queries")] == ["cited", "unconfirmed"] and len(scene.turns) == 1


def test_an_earlier_runs_page_joins_the_run_with_the_time_it_was_read(scene, night):
    night.run("earlier", urls=[scene.EXTRA])
    between = datetime.now(UTC)
    scene.play(("search_library", {"query": "Parquet"}), scene.submit(scene.EXTRA), reuse="1h")
    assert f'url="{scene.EXTRA}"' in scene.told()[0] and scene.outcome == ("cited", "Yes")
    (row,) = [row for row in night.rows() if row["url"] == scene.EXTRA]
    assert (row["state"], row["reused"], night.targets("fetch").count(scene.EXTRA)) == ("content_received", True, 1)
    assert night.rows("claims")[0]["fetched_at"] == row["fetched_at"] < between


@pytest.mark.parametrize("keys", [{}, {"reuse": "1ms"}])
def test_a_page_from_outside_the_reuse_window_is_neither_offered_nor_cited(scene, night, keys):
    night.run("earlier", urls=[scene.EXTRA])
    scene.play(("search_library", {"query": "Parquet"}), scene.submit(scene.EXTRA), answer={"max_steps": 2}, **keys)
    assert scene.READ in scene.told()[0] and f'url="{scene.EXTRA}"' not in scene.told()[0]
    assert scene.outcome == ("unconfirmed", None)


def test_the_example_job_rehearses_with_the_labelled_stand_in(tmp_path):
    job = copy(Path(__file__).parents[2] / "jobs" / "questions.yaml", tmp_path)
    assert nightcrawl.run(job, sandbox=True).state == "finished"
    rows = nightcrawl.table("questions", "queries", sandbox=True).to_pylist()
    answers = [row["answer"] for row in rows if row["verdict"] == "cited"]
    assert answers and all(answer.startswith("[Sandbox stand-in model]") for answer in answers)
