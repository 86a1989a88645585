"""Readers of corpora and of labelled data."""

from .corpus import Corpus, Document
from .labelled.conversion import Conversion, convert
from .labelled.options import ReadOptions
from .labelled.reading import read_dataset
from .labelled.records import Dataset, FileFormat, Item, Mark, Reason, Skipped, Task, count_labels
from .pairs import pair, pair_boundary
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
