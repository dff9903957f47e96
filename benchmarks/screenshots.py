"""Takes the pictures in docs/images, on the demo's model-written sample."""

import os
import re
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browser import VIEWPORT, chromium, workbench
from benchmarks.harness import ROOT
from intentry.project.demo import build_demo
from intentry.project.selection import Selection

IMAGES = ROOT / "docs" / "images"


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


def explore(browser: Browser, url: str, cluster: int, name: str) -> None:
    page = visit(browser, f"{url}/explore?cluster={cluster}", ".family")
    page.locator(".family .size", has_text=re.compile(r"\b[2-9]\b")).first.click()
    page.mouse.move(0, 0)
    keep(page, name, ".members li")


def main() -> None:
    os.environ["LOGNAME"] = "demo"  # the name in the sidebar
    with (
        tempfile.TemporaryDirectory() as folder,
        build_demo(path := Path(folder, "demo.intentry")) as project,
        workbench("open", path) as url,
        chromium() as browser,
    ):
        keep(visit(browser, f"{url}/trends", ".multiples"), "trends", ".new-group")
        clusters = project.clusters.list().clusters
        explore(browser, url, next(it.id for it in clusters if it.name == "bill-high"), "workbench")

        project.clusters.draw_map()
        page = visit(browser, f"{url}/explore?view=map", ".caption", "dark")
        lasso(page, page.locator(".caption").first.bounding_box())
        keep(page, "map", ".family")

        for cluster in clusters:  # half of each, so that there is something left to label
            if cluster.name == "refund":
                explore(browser, url, cluster.id, "explore")
            project.intents.create(cluster.name, Selection(families=project.clusters.family_ids(cluster.id)[::2]))
        project.train()
        project.release(Path(folder, "model"))
        keep(visit(browser, f"{url}/label", ".said"), "label", ".options")
        keep(visit(browser, f"{url}/model", ".figures"), "model", ".try-it")


if __name__ == "__main__":
    main()
