"""Retakes the pictures in docs/images from the real `hearout demo`: `python -m benchmarks.screenshots`."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.chromium import chromium
from tests.services import eventually
from tests.serving import serving

IMAGES = Path(__file__).parents[1] / "docs/images"
MEETING = "launch-planning"
WIDTH = 1360


def save(page, name, height):
    page.set_viewport_size({"width": WIDTH, "height": height})
    print(f"{name}: {len(page.screenshot(path=IMAGES / name)) // 1000} kB")


def main():
    with chromium() as browser, serving("--speed", 0, command="demo", token=None) as server:
        eventually(lambda: server.client.get("/api/conversations?ended=true").json()["total"], "the meeting")
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto(server.link)
        page.locator(f'[href="#/c/{MEETING}"]').click()
        page.get_by_role("button", name="Evidence").first.click()
        page.mouse.move(0, 0)
        save(page, "meeting.png", 800)
        page.get_by_role("link", name="Wall").click()
        expect(page.locator(".wall")).to_be_visible()
        save(page, "wall.png", 540)


if __name__ == "__main__":
    main()
