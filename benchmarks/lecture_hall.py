"""A whole class at once, on loopback. Every run is bounded in students and in time."""

import asyncio
import itertools
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

import psutil
from playwright.sync_api import Browser

from engine import limits
from engine.cli.local_server import LocalServer
from engine.models.loading import download_model
from engine.pictures.parts import counted
from pages.menu import PAGES

from .common import Measurement, baseline_server, milliseconds, our_server, sample_text
from .crowd import SECONDS_BETWEEN_PROMPTS, Outcome, beside
from .student import Student
from .tabs import chromium, ready_tab

TYPED_PAGES = [path for path in PAGES if path != "deck"]  # which takes no typing
_TARGET_SECONDS = 0.5
_CLASS_SIZES = (50, 100, 150, 200, 300)
# The target is for the first; the second is reported.
_STRESSED_CLASSES = (50, 100)
# For each heavy job: its page, and the view that starts it.
_HEAVY_JOBS = {
    "training 7,935 merges": ("train-bpe", {"merges": "7935"}),
    "checking a prompt": ("prompt-check", {}),
    "comparing tokenisers": ("compare", {}),
    "verifying GPT-2's suspects": ("glitch-tokens", {"model": "gpt2", "_verify": "all"}),
}


def new_view(page: str, words: Sequence[str], pick: random.Random) -> dict[str, str]:
    """Make a new prompt, of the kind that the page takes."""

    def some(fewest: int, most: int) -> str:
        return " ".join(pick.choices(words, k=pick.randint(fewest, most)))

    match page:
        case "numbers":
            return {"text": f"{pick.randrange(10**6)} + {pick.randrange(10**4)}"}
        case "spelling":
            return {"text": some(1, 2)}
        case "languages":
            return {"text": f"English: {some(4, 12)}\nOther: {some(4, 12)}"}
        case "embeddings":
            return {"text": "", "search": some(1, 1)}
        case "lesson":
            return {"text": some(4, 12), "guess": "1"}
    return {"text": some(4, 12)}


async def _start_heavy_jobs(port: int, heavy: str) -> asyncio.Task[None]:
    """Have one student repeat a heavy job; with micro, on a million new characters each time."""
    page, view = _HEAVY_JOBS[heavy]
    student, text = await Student.arrive(port, page), "A prompt"
    if "model" in view:
        await student.type(text, model=view["model"])  # loads it
    else:
        text = sample_text(limits.TEXT_CHARACTERS - 10)

    async def repeat() -> None:
        for count in itertools.count():
            await student.type(f"{count} {text}", **view)
            if student.errors:
                return

    return asyncio.create_task(repeat())


async def _class(
    servers: Sequence[LocalServer], pages: Sequence[str], size: int, seconds: int, heavy: str
) -> Outcome:
    outcome = Outcome()
    students = [
        await Student.arrive(servers[seat % len(servers)].port, pages[seat % len(pages)])
        for seat in range(size)
    ]
    words = sample_text(50_000).split()
    hog = await _start_heavy_jobs(servers[0].port, heavy) if heavy else None
    began = time.monotonic()

    async def work(seat: int, student: Student) -> None:
        pick = random.Random(seat)
        due = began + pick.uniform(0, SECONDS_BETWEEN_PROMPTS)
        while max(due, time.monotonic()) < began + seconds:
            await asyncio.sleep(due - time.monotonic())
            outcome.seconds.append(await student.type(**new_view(student.page, words, pick)))
            due += SECONDS_BETWEEN_PROMPTS
        outcome.errors += student.errors

    async def watch_memory() -> None:
        while time.monotonic() < began + seconds:
            outcome.megabytes.append(psutil.Process(servers[0].process.pid).memory_info().rss / 1e6)
            await asyncio.sleep(1)

    jobs = (work(seat, student) for seat, student in enumerate(students))
    outcome.errors += sum(
        map(bool, await asyncio.gather(watch_memory(), *jobs, return_exceptions=True))
    )
    if hog:
        outcome.errors += hog.done()  # it ends only by failing
        hog.cancel()
    await asyncio.gather(*(student.socket.close() for student in students))
    return outcome


def _teach(
    browser: Browser,
    size: int,
    seconds: int,
    *,
    replicas: int = 1,
    baseline: bool = False,
    heavy: str = "",
) -> Outcome:
    allow = "course,model:gpt2" if heavy else "course"
    with ExitStack() as stack:
        servers = [
            stack.enter_context(
                baseline_server("bar_chart") if baseline else our_server(hosted=True, allow=allow)
            )
            for _ in range(replicas)
        ]
        url = servers[0].url + ("" if baseline else "/trailing-space")
        drawn = ".js-plotly-plot" if baseline else ".tg-bars"
        page = stack.enter_context(ready_tab(browser, url, drawn))

        def type_a_prompt() -> float:
            text = sample_text(random.randint(30, 60), time.time_ns()).strip()
            began = time.perf_counter()
            page.get_by_role("textbox", name="Text", exact=True).fill(text)
            shown = f"{len(text)} characters" if baseline else text
            is_shown = "text => document.body.textContent.includes(text)"
            page.wait_for_function(is_shown, arg=shown, polling=30)
            return time.perf_counter() - began

        return beside(
            _class(servers, [""] if baseline else TYPED_PAGES, size - 1, seconds, heavy),
            type_a_prompt,
        )


def students() -> Iterator[Measurement]:
    with chromium() as browser:
        plain = _teach(browser, 100, 20, baseline=True)
        for replicas in (1, 2):
            for size in _CLASS_SIZES[replicas - 1 :]:
                outcome = _teach(browser, size, 20, replicas=replicas)
                judged = (size, replicas) == (100, 1)
                holds = outcome.within(_TARGET_SECONDS)
                yield Measurement(
                    f"{size} students, a prompt every 3 s, {counted(replicas, 'replica')} (p95)",
                    str(outcome),
                    str(plain) if judged else "",
                    "under 0.5 s, no error" if judged else "",
                    holds if judged else None,
                )
                if not holds and size >= 100:
                    break


def stress() -> Iterator[Measurement]:
    download_model("gpt2")
    with chromium() as browser:
        for size in _STRESSED_CLASSES:
            calm, judged = _teach(browser, size, 20), size == _STRESSED_CLASSES[0]
            for heavy in _HEAVY_JOBS:
                outcome = _teach(browser, size, 20, heavy=heavy)
                yield Measurement(
                    f"{size} students, while another is {heavy} (p95)",
                    f"{outcome}; longest {milliseconds(max(outcome.seconds))}",
                    f"{calm} with no heavy job",
                    "under 0.5 s, no error" if judged else "",
                    outcome.within(_TARGET_SECONDS) if judged else None,
                )


def memory(minutes: int) -> Iterator[Measurement]:
    with chromium() as browser:
        outcome = _teach(browser, 100, minutes * 60)
    megabytes = outcome.megabytes
    peak, early, last = max(megabytes), megabytes[len(megabytes) // 4], megabytes[-1]
    yield Measurement(
        f"Memory with 100 students for {minutes} minutes",
        f"peak {peak:.0f} MB; {early:.0f} MB a quarter in, {last:.0f} MB at the end; p95 {outcome}",
        "690 MB",
        "under it, and flat",
        peak < 690 and last < 1.1 * early and not outcome.errors,
    )
