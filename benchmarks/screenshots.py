"""Takes the pictures in docs/images, on the demo's model-written sample."""

import os
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browser import VIEWPORT, chromium, workbench
from benchmarks.harness import ROOT
from intentry import Project
from intentry.project.demo import build_demo
from intentry.project.selection import Selection

IMAGES = ROOT / "docs" / "images"

# A few minutes' work on the demo: each of these clusters, known by one of its calls, becomes an intent.
NAMED = {
    "my bill is way too high": "high_bill",
    "meter reading": "meter_reading",
    "speak to a representative": "reach_an_agent",
}
# These become the one cluster that is shown, whose rows hold entities.
MERGED = ("pay towards my bill today", "wanna put on my account", "knock")
CLUSTERS = 70


def cluster_of(project: Project, text: str) -> int:
    return project.clusters.by_utterance()[project.search(text).ids[0]]


def visit(browser: Browser, url: str, sign: str, scheme: str = "light") -> Page:
    page = browser.new_page(viewport=VIEWPORT, color_scheme=scheme, reduced_motion="reduce")
    page.set_default_timeout(120_000)
    page.goto(url)
    page.locator(sign).first.wait_for()
    return page


def keep(page: Page, name: str, sign: str) -> None:
    page.locator(sign).first.wait_for()
    page.screenshot(path=IMAGES / f"{name}.png")
    page.close()


def lasso(page: Page, box: dict[str, float], reach: int = 70) -> None:
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"]
    page.mouse.move(x - reach, y)
    page.mouse.down()
    for across, down in [(0, -reach), (reach, 0), (0, reach)]:
        page.mouse.move(x + across, y + down)
    page.mouse.up()


def main() -> None:
    os.environ["LOGNAME"] = "demo"  # the name in the sidebar
    with tempfile.TemporaryDirectory() as folder:
        with build_demo(path := Path(folder, "demo.intentry")) as project:
            project.clusters.recut(CLUSTERS)
            for text, name in NAMED.items():
                project.intents.create(name, Selection(families=project.clusters.family_ids(cluster_of(project, text))))
            project.clusters.draw_map()
            shown = project.clusters.merge({cluster_of(project, words) for words in MERGED}).id

        with workbench("open", path) as url, chromium() as browser:
            page = visit(browser, f"{url}/explore?cluster={shown}", ".family")
            page.locator(".family", has_text="dollars").locator(".size").first.click()
            page.mouse.move(0, 0)
            keep(page, "workbench", ".members li")

            page = visit(browser, f"{url}/explore?view=map", ".caption", "dark")
            lasso(page, page.locator(".caption").first.bounding_box())
            keep(page, "map", ".family")


if __name__ == "__main__":
    main()
