"""Readers of corpora and of labelled data."""

from .conversion import Conversion, convert
from .corpus import Corpus, Document
from .labelled import read_dataset
from .options import ReadOptions
from .pairs import pair, pair_boundary
from .records import Dataset, FileFormat, Item, Mark, Reason, Skipped, Task, count_labels
from .texts import Text, TextReader, Unit

__all__ = [
    "Conversion",
    "Corpus",
    "Dataset",
    "Document",
    "FileFormat",
    "Item",
    "Mark",
    "ReadOptions",
    "Reason",
    "Skipped",
    "Task",
    "Text",
    "TextReader",
    "Unit",
    "convert",
    "count_labels",
    "pair",
    "pair_boundary",
    "read_dataset",
]
