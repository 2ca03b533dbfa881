"""Starts the Chromium on PATH, with its background networking off."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

MISSING = "Chromium is not on PATH. Install it, on Debian with `apt install chromium`."
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"width": 1360, "height": 820}
PHONE = {"width": 375, "height": 740}


def executable():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    if not executable():
        raise SystemExit(MISSING)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable(), args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()
