"""Which edits keep a job the same work, so that its stopped run is continued."""

import json
from pathlib import Path

import pytest

RELEASED = json.loads((Path(__file__).parent / "fingerprints-1.0.0.json").read_text(encoding="utf-8"))
ROWS = "rows: [{vendor: Aster}]\n"
WORK = ROWS + "queries: ['{vendor} a', b]\nurls: https://a.example/\n"


@pytest.mark.parametrize(
    "edit",
    [
        "# a comment",
        "budget: {calls: 5}",
        "deadline: 1h\ntimezone: UTC",
        "retry: {attempts: 1}",
        "fetch: {domain_qps: 9, domains: {a.example: 1}, pages: 3}",
        "min_coverage: 1\noutputs: a.csv",
        "search: {count: 10, sites: [], provider: deepseek}",
        "fetch: {provider: deepseek, trust: a.example, reject: gone}",
        "watch: {notify: changes, ignore: /\\d+ views/}",
    ],
)
def test_an_edit_to_how_a_job_runs_keeps_it_the_same_work(load, edit):
    assert load(f"{edit}\n{WORK}").fingerprint == load(WORK).fingerprint


def test_every_edit_to_what_is_asked_changes_the_fingerprint(load):
    keys = ["fetch: {pages: 1}", "fetch: {stand_ins: 1}", "fetch: {check_content: no}", "reuse: 1h", "answer:"]
    keys += ["search: {after: 7d}", "search: {after: 8d}", "search: {min_score: 1}"]
    keys += [
        "search: {provider: exa}",
        "fetch: {provider: direct}",
        "fetch: {pdfs: direct}",
        "answer: {instructions: a}",
    ]
    keys += [
        f"crawl: {{url: a.example, {bound}}}"
        for bound in ("", "depth: 1", "max_pages: 1", "include: /a", "exclude: /a")
    ]
    swaps = [("Aster", "Astra"), ("} a", "} c"), ("b]", "c]"), ("example/", "example/x"), ("Aster", "Aster, n: 1")]
    swaps += [("b]", f"{{query: b, {kind}}}]") for kind in ("type: date", "type: number", "choices: x", "choices: y")]
    swaps += [("'{vendor} a'", "{query: '{vendor} a', type: date}")]
    jobs = [WORK, *(WORK + key for key in keys), *(WORK.replace(*swap) for swap in swaps)]
    assert len({load(text).fingerprint for text in jobs}) == len(jobs)


def test_a_text_type_and_only_changed_keep_the_work_the_same(load):
    plain = load("queries: {query: a, question: b}\nanswer:")
    assert (
        load("queries: {query: a, question: b, type: text}\nanswer: {only_changed: yes}").fingerprint
        == plain.fingerprint
    )


@pytest.mark.parametrize("fingerprint", RELEASED, ids=lambda fingerprint: fingerprint[:8])
def test_a_job_has_the_fingerprint_that_release_1_0_0_gave_it(load, tmp_path, fingerprint):
    """These were made by 1.0.0. If one changes, users' stopped runs start again and pay again."""
    sheet = 'Title\n,vendor,web,\n1,Aster,https://me:pw@a.example/\n2,"a\nb"\n3,Birch, Inc,b.example,more\n'
    (tmp_path / "rows.csv").write_text(sheet)
    assert load(RELEASED[fingerprint]).fingerprint == fingerprint
