"""Takes the pictures in this folder. It needs Chromium, Playwright and Pillow."""

import argparse
import io
import sys
import tempfile
from itertools import islice
from pathlib import Path

import spacy
from PIL import Image

from spacy_cxg.datasets import TextReader
from spacy_cxg.display import explore, render
from spacy_cxg.network import Concordance

FOLDER = Path(__file__).parent
sys.path.append(str(FOLDER.parent.parent))
from tests.display.browser import chromium  # noqa: E402


def shoot(browser, name, html, width, height=None, query=None):
    page = browser.new_page(viewport={"width": width, "height": height or 1}, device_scale_factor=2)
    with tempfile.TemporaryDirectory() as folder:
        html.to_disk(path := Path(folder, "page.html"))
        page.goto(path.as_uri())
    if query:
        page.fill(".cxg-query", query)
        page.keyboard.press("Enter")
    picture = Image.open(io.BytesIO(page.screenshot(full_page=height is None)))
    # A palette makes the file a third of the size.
    palette = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    palette.save(FOLDER / f"{name}.png", optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a pipeline trained with configs/aspects.cfg")
    parser.add_argument("corpus", help="English text; the picture has State of the Union addresses")
    arguments = parser.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("cxg_constructions", config={"grammar": "c2xg/en", "candidates_key": "matches"})
    corpus = islice(TextReader([arguments.corpus]), 5000)
    concordance = Concordance(nlp.pipe(text.text for text in corpus), candidates_key="matches")
    trained = spacy.load(arguments.model)
    judged = trained.make_doc("The soup was so good, but the waiter was rude to us.")
    judged.spans["aspects"] = [judged[1:2], judged[8:9]]
    with chromium() as browser:
        doc = nlp("The soup was so good that we came back the next day.")
        shoot(browser, "text", render(doc, nlp), 880)
        shoot(browser, "attention", render(trained(judged), trained), 880)
        shoot(browser, "explorer", explore("c2xg/en", concordance), 1200, 740, "if PRON can")


if __name__ == "__main__":
    main()
