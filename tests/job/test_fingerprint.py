"""Jobs with one fingerprint ask for the same work."""

ROWS = "rows: [{vendor: Aster}]\n"
WORK = ROWS + "queries: ['{vendor} a', b]\nurls: https://a.example/\n"


def test_a_comment_or_a_default_spelt_out_keeps_the_fingerprint(load):
    edits = ["# a comment", "search: {count: 10, sites: [], provider: deepseek}"]
    assert {load(f"{edit}\n{WORK}").fingerprint for edit in edits} == {load(WORK).fingerprint}


def test_every_edit_to_what_is_asked_changes_the_fingerprint(load):
    keys = ["fetch: {pages: 1}", "search: {after: 7d}", "search: {after: 8d}", "search: {min_score: 1}"]
    keys += ["search: {provider: exa}"]
    keys += [
        f"crawl: {{url: a.example, {bound}}}"
        for bound in ("", "depth: 1", "max_pages: 1", "include: /a", "exclude: /a")
    ]
    swaps = [("Aster", "Astra"), ("} a", "} c"), ("b]", "c]"), ("example/", "example/x"), ("Aster", "Aster, n: 1")]
    swaps += [("b]", f"{{query: b, {kind}}}]") for kind in ("type: date", "type: number", "choices: x", "choices: y")]
    swaps += [("'{vendor} a'", "{query: '{vendor} a', type: date}")]
    jobs = [WORK, *(WORK + key for key in keys), *(WORK.replace(*swap) for swap in swaps)]
    assert len({load(text).fingerprint for text in jobs}) == len(jobs)
