"""Headless Chromium on local files. The benchmarks and the docs' pictures use it too."""

import os
import shutil
from contextlib import contextmanager

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
]
# Text that would run, or break out of its place, if a page took it for HTML.
HOSTILE = "</script></title><script>window.ran=1</script><b/id=broke>\"'&amp;<!--"


def find_chromium():
    """Return the browser that $CHROMIUM names, or one on the PATH, or None."""
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE)
        yield browser
        browser.close()


def stays_text(page):
    """Whether `HOSTILE` neither ran nor became an element."""
    return page.evaluate("!window.ran && !document.querySelector('#broke')")


def fits_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def lowest_contrast(page, selector):
    """The lowest WCAG contrast between the elements' text and the colour behind it."""
    return page.locator(selector).evaluate_all(
        """(elements) => {
          const light = (colour) => {
            const [r, g, b] = colour.match(/[\\d.]+/g).map((value) => value / 255)
              .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
            return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
          };
          const behind = (element) => {
            const colour = getComputedStyle(element).backgroundColor;
            return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
          };
          const ratios = elements.map((e) => light(getComputedStyle(e).color) / light(behind(e)));
          return ratios.length && Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
        }"""
    )
