"""Takes the pictures in docs/images, on the demo's model-written sample."""

import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browser import VIEWPORT, chromium, press, workbench
from benchmarks.harness import ROOT
from intentry import Project
from intentry.project.demo import build_demo
from intentry.project.selection import Selection

IMAGES = ROOT / "docs" / "images"

# A few minutes' work on the demo: each of these clusters, known by one of its calls, becomes an intent.
NAMED = {
    "my bill is way too high": "high_bill",
    "set up autopay": "set_up_autopay",
    "transfer service": "transfer_service",
    "speak to a representative": "reach_an_agent",
}
SHOWN = "i need more time to pay"


def cluster_of(project: Project, text: str) -> int:
    return project.clusters.by_utterance()[next(record.id for record in project.records() if record.text == text)]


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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with build_demo(path := Path(folder, "demo.intentry")) as project:
            for text, name in NAMED.items():
                project.intents.create(name, Selection(families=project.clusters.family_ids(cluster_of(project, text))))
            project.clusters.draw_map()
            project.train()
            shown = cluster_of(project, SHOWN)

        with workbench("open", path) as url, chromium() as browser:
            page = visit(browser, f"{url}/explore?cluster={shown}", ".family")
            page.locator(".size").nth(1).click()
            keep(page, "workbench", ".members li")

            keep(visit(browser, f"{url}/explore?view=map", "canvas", "dark"), "map", ".caption")

            page = visit(browser, f"{url}/label", ".options")
            while not page.get_by_role("button", name="Accept").count() or not page.locator(".recent li").count():
                press(page, "s")
                page.locator(".options").wait_for()
            keep(page, "label", ".guide-entry li")

            page = visit(browser, f"{url}/model", ".scored")
            page.get_by_role("searchbox").fill("my power is out and i want to pay forty dollars")
            keep(page, "model", ".try-it .bars")


if __name__ == "__main__":
    main()
