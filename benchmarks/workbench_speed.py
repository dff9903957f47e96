"""How quickly the workbench answers on a large log: alone, during an import and during a training."""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import httpx
import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import VIEWPORT, chromium, workbench
from benchmarks.harness import intentry, pool, publish, table
from intentry import Project
from intentry.project.selection import Selection

FULL_SIZE = 100_000
INTENTS = 20
QUIET_ROUNDS = 40
LONGEST_PHASE_SECONDS = 30
MEASURES = ("Key to paint", "Save", "Search by words", "Search by meaning", "Page of results")

# A message posted from an animation frame arrives once that frame has been painted.
_TIME_KEYS = """addEventListener("keydown", ({ timeStamp }) => {
    window.painted = new Promise((resolve) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => resolve(performance.now() - timeStamp);
        channel.port2.postMessage(null);
    }));
}, true)"""


def build(path: Path, lines: list[str]) -> None:
    """Import and cluster the lines, and make an intent of each of the largest clusters."""
    (log := path.with_name("log.txt")).write_text("\n".join(lines), encoding="utf-8")
    with Project(path, create=True) as project:
        project.import_files(log, language="en")
        for cluster in project.discover().clusters[:INTENTS]:
            project.intents.create(f"intent {cluster.id}", Selection(families=project.clusters.family_ids(cluster.id)))


class Person:
    """Does a little of everything in each round, and notes the milliseconds that each thing took."""

    def __init__(self, client: httpx.Client, queue: Page, explore: Page, lines: list[str]) -> None:
        self._client, self._queue, self._explore, self._lines = client, queue, explore, lines
        self._random = random.Random(0)
        self._clusters = [cluster["id"] for cluster in self.get("clusters")["clusters"]]
        self._intents = [intent["id"] for intent in self.get("intents")]

    def get(self, path: str, **query: object):
        return self._client.get(f"/api/{path}", params=query).raise_for_status().json()

    def post(self, path: str, **body: object):
        return self._client.post(f"/api/{path}", json=body).raise_for_status().json()

    def work(self, goes_on: Callable[[int], bool]) -> dict[str, list[float]]:
        times, rounds = defaultdict(list), 0
        while goes_on(rounds):
            rounds += 1
            line, choose = self._random.choice(self._lines), self._random.choice
            answer = {"family": self._random.randint(1, len(self._lines) // 2), "intents": [choose(self._intents)]}
            for name, path, query in [
                ("Search by words", "listing", {"words": max(line.split(), key=len)}),
                ("Search by meaning", "listing", {"words": line[:200], "by_meaning": True}),
                ("Page of results", f"clusters/{choose(self._clusters)}", {}),
            ]:
                start = time.perf_counter()
                self.post("families", ids=self.get(path, **query)["ids"][:50])
                times[name].append(1000 * (time.perf_counter() - start))
            start = time.perf_counter()
            self.post("labels/answer", **answer)
            times["Save"].append(1000 * (time.perf_counter() - start))
            for page, key in [(self._explore, "j"), (self._explore, "x"), (self._queue, "1"), (self._queue, "Enter")]:
                page.keyboard.press(key)
                times["Key to paint"].append(page.evaluate("window.painted"))
        return times

    def work_during(self, job: dict) -> dict[str, list[float]]:
        def state() -> str:
            return next(found["state"] for found in self.get("jobs") if found["id"] == job["id"])

        deadline = time.monotonic() + LONGEST_PHASE_SECONDS
        times = self.work(lambda _: state() == "running" and time.monotonic() < deadline)
        self.post(f"jobs/{job['id']}/cancel")
        while state() == "running":
            time.sleep(0.2)
        if state() == "failed":
            raise RuntimeError(f"The job {job['kind']} failed.")
        return times


def measure(path: Path, lines: list[str], later_lines: list[str]) -> dict[str, dict[str, list[float]]]:
    with workbench("open", path) as url, chromium() as browser, httpx.Client(base_url=url, timeout=300) as client:
        pages = []
        for screen, sign in {"/label": ".options", "/explore": ".family"}.items():
            pages.append(page := browser.new_page(viewport=VIEWPORT))
            page.add_init_script(_TIME_KEYS)
            page.goto(url + screen)
            page.locator(sign).first.wait_for(timeout=300_000)
        person = Person(client, *pages, lines)
        person.work(lambda rounds: rounds < 1)  # loads the encoder and builds the word index
        phases = {"Nothing else running": person.work(lambda rounds: rounds < QUIET_ROUNDS)}
        phases["During a training"] = person.work_during(person.post("train"))
        upload = client.post("/api/uploads?name=later.txt", content="\n".join(later_lines)).json()
        phases["During an import"] = person.work_during(person.post("import", uploads=[upload["id"]], options={}))
    return phases


def waits_after_imports(folder: Path, lines: list[str], later_lines: list[str]) -> dict[str, float]:
    """Milliseconds for the Overview's counts, at each moment when a new log has to be read."""
    path, waits = folder / "growing.intentry", {}
    (first := folder / "first.txt").write_text("\n".join(lines), encoding="utf-8")

    def ask(client: httpx.Client) -> float:
        start = time.perf_counter()
        client.get("/api/stats").raise_for_status()
        return 1000 * (time.perf_counter() - start)

    intentry("import", path, first, "--language", "en")
    with workbench("open", path) as url, httpx.Client(base_url=url, timeout=300) as client:
        waits["The first, once `open` has given its address"] = ask(client)
        upload = client.post("/api/uploads?name=later.txt", content="\n".join(later_lines)).json()
        client.post("/api/import", json={"uploads": [upload["id"]], "options": {}}).raise_for_status()
        meanwhile = []
        while (job := client.get("/api/jobs").json()[0])["state"] == "running":
            meanwhile.append(ask(client))
            time.sleep(0.1)
        if job["state"] != "done":
            raise RuntimeError(f"The import failed: {job['error']}")
        waits["The slowest during an import in the workbench"] = max(meanwhile)
        waits["The first after it"] = ask(client)
    with workbench("open", path := folder / "empty.intentry") as url, httpx.Client(base_url=url, timeout=300) as client:
        intentry("import", path, first, "--language", "en")
        waits["The first after `intentry import` beside an open workbench"] = ask(client)
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=FULL_SIZE, help="any other size is printed but not published")
    size = parser.parse_args().lines
    lines = [line for line in pool(2 * size) if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        build(path := Path(folder, "pool.intentry"), lines[:size])
        phases = measure(path, lines[:size], lines[size:])
        waits = waits_after_imports(Path(folder), lines[:size], lines[size:])

    def cell(times: list[float]) -> str:
        return f"{np.percentile(times, 95):.0f} (worst {max(times):.0f} of {len(times)})"

    rows = [[name, *(cell(times[name]) for times in phases.values())] for name in MEASURES]
    figures = table(["Milliseconds, 95th percentile", *phases], rows)
    after_imports = table(
        ["A request for the Overview", "Milliseconds"],
        [[name, round(wait)] for name, wait in waits.items()],
    )
    if size != FULL_SIZE:
        print(figures, after_imports, sep="\n\n")
        return
    method = f"""\
`intentry open` on the first {size:,} lines of `pool`, clustered, with the {INTENTS} largest clusters made intents.
Keys are pressed in headless Chromium on the same machine, on the Label and Explore screens, and timed from the key's
event to the end of the next frame. The rest is timed over HTTP: a search or a page is its list of ids and then its
first 50 rows. One round comes first and is not counted, since it loads the encoder and builds the word index.
The import adds the next {size:,} lines. Each job is followed until it ends, or for {LONGEST_PHASE_SECONDS} seconds.
The second table is for new projects of the same lines, with no clusters."""
    publish(__file__, "The workbench's speed", method, figures, after_imports)


if __name__ == "__main__":
    main()
