"""How long the web app's lists take in a browser with 10,000 sources and 50,000 matching rows, beside a small home.

python benchmarks/web.py
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tedder import Tedder

SIZES = ((60, 60), (10_000, 50_000))


def fill(folder: Path, sources: int, rows: int) -> None:
    (files := folder / "files").mkdir(parents=True)
    for n in range(sources - 1):
        (files / f"note-{n}.md").write_text(f"A note on topic{n}.")
    (files / "orders.csv").write_text("order,colour\n" + "".join(f"{n},red\n" for n in range(rows)) + "0,blue\n")
    with Tedder(folder / "home") as tedder:
        tedder.add(files)


def timed(page: Page, act: Callable[[], object], selector: str, text: str) -> float:
    start = time.perf_counter()
    act()
    page.wait_for_function(
        "([where, text]) => document.querySelector(where)?.textContent.includes(text)", arg=[selector, text]
    )
    return time.perf_counter() - start


def measure(page: Page, url: str) -> dict[str, float]:
    page.goto(url)
    page.get_by_label("Your message").fill("How many orders are red?")
    page.keyboard.press("Enter")
    expect(rows := page.get_by_role("button", name="matching rows")).to_be_visible(timeout=120_000)
    following = page.get_by_role("button", name="Next").click
    taken = {"Open the rows": timed(page, rows.click, ".drawer .pager", "1 to 50")}
    taken["Next rows"] = timed(page, following, ".drawer .pager", "51 to")
    page.keyboard.press("Escape")
    taken["Open the sources"] = timed(page, page.get_by_role("link", name="Sources").click, "main .pager", "1 to 50")
    taken["Next sources"] = timed(page, following, "main .pager", "51 to")
    taken["Find a source"] = timed(
        page, lambda: page.get_by_label("Find a source").fill("note-17."), ".sources li", "note-17.md"
    )
    return taken


def main(scratch: Path) -> None:
    results = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for sources, rows in SIZES:
            fill(folder := scratch / str(sources), sources, rows)
            command = [sys.executable, "-m", "tedder", "serve", "--port", "0", "--home", str(folder / "home"), "--json"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
                try:
                    assert server.stdout
                    results.append(
                        measure(browser.new_page(bypass_csp=True), json.loads(server.stdout.readline())["link"])
                    )
                finally:
                    server.terminate()
    for name, small in results[0].items():
        print(f"{name}: {results[1][name]:.2f} s, {results[1][name] / small:.1f} times the small home's {small:.2f} s")


if __name__ == "__main__":
    os.environ |= {f"TEDDER_{role}": "none" for role in ("EMBEDDER", "RERANKER", "READER")}
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
