"""A cell keeps three passages."""

from nightcrawl.sandbox import found, page, prose

FACTS = [
    f"Backups of {kind} are retained for {days} days." for kind, days in (("mail", 7), ("files", 30), ("logs", 90))
]


def test_one_page_gives_all_three_and_the_excerpt_is_the_first(night, sandbox):
    sandbox.search = lambda call: found("https://a.example/")
    sandbox.fetch = lambda call: page("\n\n".join(f"{prose(fact[11:15], 6)}\n\n{fact}" for fact in FACTS))
    night.run(queries=["backups retained"])
    (row,) = night.rows("queries")
    passages = row["passages"].split("\n[…]\n")
    assert sorted(fact for passage in passages for fact in FACTS if fact in passage) == sorted(FACTS)
    assert passages[0] == row["excerpt"] == night.rows()[0]["excerpt"]


def test_each_page_gives_its_best_before_any_gives_another(night, sandbox):
    sandbox.search = lambda call: found("https://a.example/0", "https://b.example/1")
    sandbox.fetch = lambda call: page(f"{prose('a', 6)}\n\n{FACTS[int(call.target[-1])]}\n\n" * 2)
    night.run(queries=["backups retained"])
    passages = night.rows("queries")[0]["passages"].split("\n[…]\n")
    assert [FACTS[1] in passage for passage in passages] == [False, True, False]


def test_the_nearest_passage_is_kept_where_none_matches(night, sandbox):
    sandbox.search = lambda call: found("https://a.example/")
    sandbox.fetch = lambda call: page(f"{prose('a', 6)}\n\n{FACTS[0]}")
    night.run(queries=["encrypted offsite tape backups vault"])
    (row,) = night.rows("queries")
    assert (row["status"], row["excerpt"]) == ("no_passage", None) and FACTS[0] in row["passages"]
