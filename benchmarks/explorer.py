"""How quickly an explorer page answers in Chromium, beside one of 100 constructions."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy
from measuring import print_machine, print_table

from spacy_cxg import Grammar, load_grammar
from spacy_cxg.display import explore
from spacy_cxg.network import Constructicon

sys.path.append(str(Path(__file__).parent.parent))
from tests.display.browser import chromium

QUERIES = ["the NOUN of DET", "if PRON can", "think", "* * VERB"]
# Each action is timed until the frame after it has been drawn.
ACTIONS = """async (queries) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const timed = async (action) => {
    await frame();
    const start = performance.now();
    action();
    await frame();
    return performance.now() - start;
  };
  const input = document.querySelector(".cxg-query");
  const times = { keystroke: [], click: [] };
  for (const query of queries) {
    for (let length = 1; length <= query.length; length++) {
      input.value = query.slice(0, length);
      times.keystroke.push(await timed(() => input.dispatchEvent(new Event("input"))));
    }
  }
  for (let step = 0; step < 40; step++) {
    const nodes = document.querySelectorAll(".cxg-node");
    times.click.push(await timed(() => nodes[(7 * step) % nodes.length].click()));
  }
  return times;
}"""


def measure(browser, path):
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    start = time.perf_counter()
    page.goto(path.resolve().as_uri())
    page.locator(".cxg-node").first.wait_for()
    figures = {"opening": 1000 * (time.perf_counter() - start)}
    for action, times in page.evaluate(ACTIONS, QUERIES).items():
        figures[f"{action}, median"] = statistics.median(times)
        figures[f"{action}, slowest"] = max(times)
    page.close()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="what `spacy cxg constructicon` wrote")
    path = parser.parse_args().page
    english = load_grammar("c2xg/en")
    few = Grammar.from_patterns(english.patterns[:100], base=english)
    embeddings = numpy.random.default_rng(0).normal(size=(len(few), 8))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        explore(Constructicon(few, embeddings)).to_disk(small := Path(folder, "small.html"))
        measure(browser, small)  # The first page pays for starting the browser.
        peer, own = measure(browser, small), measure(browser, path)
        print_machine()
        print(f"Chromium {browser.version}; the page has {path.stat().st_size / 1e6:.1f} MB")
    rows = [[k, f"{own[k]:,.0f}", f"{peer[k]:,.0f}", f"{own[k] / peer[k]:.1f}"] for k in own]
    print_table(["", "ms", "ms with 100 constructions", "ratio"], rows)


if __name__ == "__main__":
    main()
