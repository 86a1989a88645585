"""Users' corpora and treebanks, and in `labelled/` their training data.

Start with `corpus.py`: every command that reads running text goes through its `Corpus`.
"""

from .corpus import Corpus, Document
from .labelled.conversion import Conversion, convert
from .labelled.options import ReadOptions
from .labelled.reading import read_dataset
from .labelled.records import Dataset, FileFormat, Item, Mark, Reason, Skipped, Task, count_labels
from .pairs import pair
from .texts import Text, Unit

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
    "Unit",
    "convert",
    "count_labels",
    "pair",
    "read_dataset",
]
