"""A job too big for one night gets through its list in turn."""

import json

import pytest

from nightcrawl_db.enums import Lane
from simulation import hits, succeed, text
from stage import WALL, sites, topics

pytestmark = pytest.mark.on("sqlite")


def nights(simulation, count, service=succeed, **keys):
    """What each night searched for."""
    searched = []
    for _ in range(count):
        log = simulation.play([simulation.start(simulation.job(**keys))], service)
        searched.append([json.loads(call.payload)["query"] for call, _, _ in log if call.channel.lane is Lane.SEARCH])
        simulation.now += 86_400
    return searched


def numbers(searched):
    return [[int(query.split()[1]) for query in night] for night in searched]


@pytest.mark.on("sqlite", "postgres")
def test_each_night_takes_the_queries_and_urls_that_have_waited_longest(simulation):
    searched = nights(simulation, 4, queries=topics(7), urls=sites(2), fetch={"pages": 1}, budget={"calls": 6})
    assert numbers(searched) == [[0, 1], [2, 3, 4], [5, 6, 0], [1, 2]]


def test_urls_that_would_fill_every_night_leave_the_queries_their_turn(simulation):
    searched = nights(simulation, 3, queries=topics(2), urls=sites(8), fetch={"pages": 1}, budget={"calls": 4})
    assert numbers(searched) == [[], [], [0, 1]]


def test_a_query_that_wants_no_page_gets_its_turn(simulation):
    queries = [*topics(4), {"query": "lead 4", "pages": 0}]
    searched = nights(simulation, 3, queries=queries, fetch={"pages": 1}, budget={"calls": 4})
    assert numbers(searched) == [[0, 1], [2, 3], [4, 0]]


def test_rows_that_differ_only_in_their_sites_take_turns_whatever_the_date(simulation):
    rows = [{"site": f"s{n}.example"} for n in range(3)]
    query = {"query": "pricing", "sites": ["{site}"], "after": "7d", "pages": 0}
    searched = nights(simulation, 3, lambda _: hits(), rows=rows, queries=[query], budget={"calls": 1})
    assert [f"site:s{n}.example" in query for n, (query,) in enumerate(searched)] == [True] * 3


def test_the_walls_of_reused_searches_do_not_eat_each_nights_cap(simulation):
    def service(call):
        return text(WALL) if call.payload.endswith("-0.example/") else succeed(call)

    searched = nights(simulation, 5, service, queries=topics(9), fetch={"pages": 1}, budget={"calls": 3}, reuse="30d")
    assert numbers(searched) == [[0], [1], [2], [3], [4]]
