"""Sites that ask for a long wait, refuse everything or hang, by a clock that the test moves."""

from dataclasses import replace

import pytest

from nightcrawl.output.progress import Progress
from nightcrawl.providers import Reply
from nightcrawl.providers.replies import Robots
from nightcrawl.providers.site_requests import RobotsRequest
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Billing
from nightcrawl_db.schema import tasks
from simulation import DOWN, TOO_MANY, succeed

pytestmark = pytest.mark.on("sqlite")
NO_RULES = Reply(Robots("", None), Billing.FREE, status=404)


def pages(count, origin="https://one.example"):
    return [f"{origin}/{n}" for n in range(count)]


def start(simulation, urls, name="job", **keys):
    return simulation.start(simulation.job(name, urls=urls, fetch={"provider": "direct"}, **keys))


def asked(simulation, hands, site=succeed, step=0.25, **options):
    """The calls for pages, where no site has a robots.txt."""
    log = simulation.play(
        hands, lambda c: NO_RULES if isinstance(c.payload, RobotsRequest) else site(c), step=step, **options
    )
    return [call for call, _, _ in log if not isinstance(call.payload, RobotsRequest)]


def ends(simulation):
    with simulation.database.reading() as tx:
        return tx.rows(tasks.select().where(tasks.c.reason.is_not(None)))


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("refusal", [TOO_MANY, DOWN], ids=["429", "503"])
def test_a_wait_of_an_hour_holds_the_site_for_every_process_and_no_other_site(simulation, refusal):
    def site(call):
        return replace(refusal, retry_after=3600) if "//one" in call.payload.url else succeed(call)

    began, hand = simulation.now, start(simulation, pages(600) + pages(2, "https://docs.one.example"))
    assert len(asked(simulation, [hand], site)) == 3 and simulation.now < began + 20
    assert {end.reason for end in ends(simulation)} == {"retries_exhausted"}
    assert sum("asked for no requests until 2027-01-15 09:00 UTC" in str(end.detail) for end in ends(simulation)) == 599

    other = start(simulation, pages(3, "http://www.one.example"), "other")
    assert simulation.play([other]) == [] and simulation.status(other).urls.unavailable == 3
    simulation.now += 3300
    late = asked(simulation, [start(simulation, pages(3), "late")], step=2)
    assert len(late) == 3 and late[0].send_at >= began + 3600


def test_a_robots_txt_that_asks_for_an_hour_is_not_asked_for_again(simulation):
    hands = [start(simulation, pages(30), name) for name in "ab"]
    assert len(simulation.play(hands, lambda _: replace(TOO_MANY, retry_after=3600))) == 1
    assert len(ends(simulation)) == 60


@pytest.mark.parametrize(("wait", "seconds"), [(None, 60), (300, 920)])
def test_a_site_that_refuses_every_page_is_given_up_soon(simulation, wait, seconds):
    hand = start(simulation, pages(100))
    calls = asked(simulation, [hand], lambda _: replace(TOO_MANY, retry_after=wait), seconds=seconds, step=1)
    assert len(calls) <= 10 and simulation.status(hand).urls.unavailable == 100
    assert all("given up after" in end.detail for end in ends(simulation))


def test_a_site_that_has_answered_gets_the_time_to_lift_a_limit_per_minute(simulation):
    began, taken = simulation.now, []

    def ten_a_minute(call):
        minute = (call.send_at - began) // 60
        taken.append(minute)
        return succeed(call) if taken.count(minute) <= 10 else TOO_MANY

    hand = start(simulation, pages(40))
    asked(simulation, [hand], ten_a_minute, step=0.5)
    assert simulation.status(hand).urls.content_received == 40


def test_pages_behind_many_broken_ones_are_still_asked_for(simulation):
    hand = start(simulation, pages(60) + pages(5, "https://one.example/good"))
    asked(simulation, [hand], lambda call: succeed(call) if "good" in call.payload.url else DOWN)
    assert simulation.status(hand).urls.content_received == 5


def test_a_site_that_fails_every_page_gets_no_retries(simulation):
    assert len(asked(simulation, [start(simulation, pages(60))], lambda _: DOWN)) == 60


def test_the_progress_line_gives_no_time_while_no_page_ends(simulation):
    hand, lines = start(simulation, pages(100)), []
    progress = Progress(simulation.database, 1, Settings())
    for _ in range(3):
        asked(simulation, [hand], lambda _: TOO_MANY, seconds=5)
        lines.append(progress.line())
    assert all(line.endswith("waiting to try again") for line in lines)


def test_the_progress_line_goes_by_the_pace_of_the_site_that_is_left(simulation):
    hand = start(simulation, [*pages(250), *(f"https://quick{n}.example/" for n in range(200))])
    progress = Progress(simulation.database, 1, Settings())
    for _ in range(8):
        asked(simulation, [hand], seconds=10, step=0.1)
        line = progress.line()
    began = simulation.now
    asked(simulation, [hand], step=0.1)
    assert int(line.rpartition("about ")[2].removesuffix("s left")) == pytest.approx(simulation.now - began, abs=5)


@pytest.mark.on("sqlite", "postgres")
def test_a_robots_txt_that_hangs_holds_up_only_its_own_host_and_not_for_every_page(simulation):
    began, hand = simulation.now, start(simulation, pages(700, "https://slow.one.example") + pages(10))
    read_at, hung = [], 0
    while not hand.ending and simulation.now < began + 400:
        simulation.tick(hand)
        simulation.now += 0.25 if len(read_at) < 10 else 3
        for call in hand.flying[:]:
            if "slow" not in call.payload.url:
                is_page = not isinstance(call.payload, RobotsRequest)
                read_at += [call.send_at] * is_page
                simulation.answer(hand, call, succeed(call) if is_page else NO_RULES)
            elif simulation.now > call.send_at + 45:
                hung += 1
                simulation.answer(hand, call, replace(DOWN, status=None))
    assert len(read_at) == 10 and max(read_at) < began + 10
    assert (hung, simulation.status(hand).urls.unavailable) == (5, 700)
