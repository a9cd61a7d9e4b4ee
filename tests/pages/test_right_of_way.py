import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pages.hosts.streamlit import right_of_way


@pytest.fixture
def rule(monkeypatch):
    """With no end to a turn or a pause, so that no test depends on the machine's speed."""
    monkeypatch.setattr(right_of_way.limits, "PAGE_TURN_SECONDS", 60)
    monkeypatch.setattr(right_of_way, "_MOST_PAUSE_FOR_EACH_SECOND", 1e12)
    monkeypatch.setattr(right_of_way, "_LONGEST_PAUSE_SECONDS", 60)
    return right_of_way.RightOfWay()


def run_page(rule, work):
    with rule.page():
        work()


def test_pages_run_one_at_a_time(rule):
    running, most = [], []

    def work():
        running.append(1)
        time.sleep(0.001)
        most.append(len(running))
        running.pop()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run_page, [rule] * 80, [work] * 80))
    assert most == [1] * 80


def test_a_slow_page_holds_up_nobody():
    rule, ran = right_of_way.RightOfWay(), threading.Event()
    with ThreadPoolExecutor(1) as pool, rule.page():
        pool.submit(run_page, rule, ran.set)
        assert ran.wait(30)


@pytest.mark.parametrize("waiter", ["page", "heavy work"])
def test_others_wait_until_a_page_steps_aside(rule, waiter):
    ran = threading.Event()
    report = rule.giving_way(lambda *_: ran.set())
    with ThreadPoolExecutor(1) as pool, rule.page():
        pool.submit(*((run_page, rule, ran.set) if waiter == "page" else (report, "Working", 0, 1)))
        assert not ran.wait(0.2)
        rule.step_aside()
        assert ran.wait(30)


def test_heavy_work_goes_on_however_busy_the_server_is():
    rule, reports = right_of_way.RightOfWay(), []
    with rule.page():
        rule.giving_way(lambda *report: reports.append(report))("Working", 0, 1)
    assert reports == [("Working", 0, 1)]
