"""Streaming the documents of a corpus: files or folders of text, JSONL or CoNLL-U."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import CxGWarning, InputError
from ..io.json_input import SURROGATE, Fields, json_objects, not_jsonl
from ..io.text import StrPath, display_name, quoted, read_batches
from . import conllu
from .corpus_files import CorpusFile, CorpusFormat, detect_format, find_files, is_content
from .labelled.columns import TEXT_NAMES, plain_name
from .limits import MAX_SYMBOLS_IN_A_WORD, has_too_many_symbols
from .texts import Text, Unit, check_doc_size, cut_docs

# So many lines tell a file's format, and whether its JSON has texts.
HEAD_LINES = 100

_ID_NAMES = ["id", "docid", "documentid"]
_BLANK = "blank line(s)"
_NO_TEXT, _NO_OBJECT = "object(s) with no text", "line(s) that are not a JSON object"
_TOO_MANY_SYMBOLS = f"document(s) with over {MAX_SYMBOLS_IN_A_WORD:,} symbols and no space between"


class Document(NamedTuple):
    """A text, its id, the name of its file within the corpus, and the line where it starts."""

    id: str
    text: str
    source: str
    line: int


class Corpus:
    """Some files' documents. The start of each file is checked at once, and the rest is streamed.

    paths: Files or folders, compressed or not; "-" is standard input.
    unit: How much of a text file makes one document. In CoNLL-U, a line is a sentence, a
        paragraph ends at `# newpar`, and a file at `# newdoc`. In JSONL, each object is a document.
        None means `line` for one named file, and otherwise `file`.
    text_key, id_key: The keys of JSONL objects. By default `text` and `id`, or similar names.
    exclude: Files and folders to pass over within the folders.
    """

    def __init__(
        self,
        paths: StrPath | Sequence[StrPath],
        unit: Unit | str | None = Unit.line,
        encoding: str | None = None,
        text_key: str | None = None,
        id_key: str | None = None,
        exclude: Sequence[Path] = (),
    ) -> None:
        self.paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self.files, self._other_files = find_files(self.paths, exclude)
        is_lone_file = len(self.paths) == 1 and not Path(self.paths[0]).is_dir()
        self.unit = Unit(unit or (Unit.line if is_lone_file else Unit.file))
        self.encoding = encoding
        self.text_key = text_key
        self.id_key = id_key
        self.skipped: Counter[str] = Counter()
        self._first_skipped: dict[str, str] = {}
        self.formats: dict[CorpusFile, CorpusFormat] = {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", CxGWarning)  # They come again with the whole file.
            for file in self.files:
                if not file.is_pipe:  # Looking into one would use up its first lines.
                    next(self._read(file, Unit.line), None)

    def __iter__(self) -> Iterator[Document]:
        return (document for _, document in self._documents())

    def texts(self) -> Iterator[Text]:
        """Yield each document's text with its file's path, leaving out files that are blank."""
        for file, document in self._documents():
            if document.text.strip() or self.formats[file] is not CorpusFormat.text:
                yield Text(document.text, display_name(file.path), document.line)
            else:
                self._skip("blank file(s)", display_name(file.path))

    def _documents(self) -> Iterator[tuple[CorpusFile, Document]]:
        self.skipped.clear()
        self._first_skipped.clear()
        for path in self._other_files:
            self._skip("file(s) that are not .txt, .jsonl or .conllu", str(path))
        for file in self.files:
            for document in self._read(file, self.unit):
                if has_too_many_symbols(document.text):
                    self._skip(_TOO_MANY_SYMBOLS, _place(file, document.line))
                else:
                    yield file, document

    def describe_skipped(self) -> list[str]:
        """Return a sentence for each kind of thing that the last reading left out."""
        return [
            f"Skipped {count:,} {reason}; the first is {self._first_skipped[reason]}."
            for reason, count in self.skipped.items()
        ]

    def empty_error(self) -> InputError:
        """Return the error for a reading that gave no text, with what it left out."""
        named = ", ".join(map(display_name, self.paths[:3]))
        cause = " ".join(self.describe_skipped()) or "Check the path."
        return InputError(f"{named}: there is no word to read. {cause}")

    def warn_of_skipped(self) -> None:
        """Warn of any text that the last reading left out, but not of blank lines."""
        for reason, sentence in zip(self.skipped, self.describe_skipped(), strict=True):
            if reason != _BLANK:
                warnings.warn(sentence, CxGWarning, stacklevel=3)

    def _skip(self, reason: str, place: str) -> None:
        self.skipped[reason] += 1
        self._first_skipped.setdefault(reason, place)

    def _read(self, file: CorpusFile, unit: Unit) -> Iterator[Document]:
        batches, head = read_batches(file.path, self.encoding), []
        for batch in batches:
            head += batch
            # Waiting for more lines would stall a pipe whose writer waits for our answer.
            if len(head) >= HEAD_LINES or (file.is_pipe and any(map(is_content, head))):
                break
        lines = chain(head, chain.from_iterable(batches))
        self.formats[file] = detect_format(file.path, head[:HEAD_LINES])
        if self.formats[file] is CorpusFormat.jsonl:
            return self._read_json(file, lines)
        if self.formats[file] is CorpusFormat.conllu:
            sentences = conllu.read_sentences(lines, display_name(file.path), self._skip)
            return _treebank_documents(file, sentences, unit)
        return self._read_text(file, lines, unit)

    def _read_text(self, file: CorpusFile, lines: Iterable[str], unit: Unit) -> Iterator[Document]:
        for text, _, line in cut_docs(lines, display_name(file.path), unit):
            if unit is Unit.file:
                yield Document(file.name, text, file.name, line)
            elif text.strip():
                yield Document(f"{file.name}:{line}", text, file.name, line)
            else:
                self._skip(_BLANK, _place(file, line))

    def _read_json(self, file: CorpusFile, lines: Iterable[str]) -> Iterator[Document]:
        text_key = None
        keys_seen: dict[str, None] = {}
        failures = first_failure = 0
        for number, parsed in json_objects(lines, display_name(file.path)):
            fields = parsed if isinstance(parsed, dict) else {}
            key = text_key or _find_key(fields, self.text_key, TEXT_NAMES)
            if type(text := fields.get(key or "")) is str:  # A WrittenNumber is no text.
                text_key = key
                given = fields.get(_find_key(fields, self.id_key, _ID_NAMES) or "")
                if self.id_key and not isinstance(given, str):
                    raise InputError(
                        f"{_place(file, number)}: the key {quoted(self.id_key)} holds no id. "
                        "Give every object one, or name another key (--id-key)."
                    )
                name = given if isinstance(given, str) and given else f"{file.name}:{number}"
                yield Document(_whole(name), _whole(text), file.name, number)
                continue
            self._skip(_NO_TEXT if fields is parsed else _NO_OBJECT, _place(file, number))
            if not text_key:
                keys_seen.update(dict.fromkeys(fields))
                failures, first_failure = failures + 1, first_failure or number
                if failures == HEAD_LINES:
                    break
        if failures and not text_key:
            raise self._no_texts(_place(file, first_failure), keys_seen)

    def _no_texts(self, place: str, keys: Iterable[str]) -> InputError:
        if not (named := ", ".join(map(quoted, islice(keys, 10)))):
            return not_jsonl(place)
        return InputError(
            f"{place}: no key {quoted(self.text_key or 'text')} holds a string. The keys are "
            f"{named}; name the one with the text (--text-key)."
        )


def _place(file: CorpusFile, line: int) -> str:
    return f"{display_name(file.path)}, line {line}"


def _whole(text: str) -> str:
    """Replace half of an escaped character, as where a tweet was cut inside an emoji."""
    return str(text) if text.isascii() else SURROGATE.sub("\ufffd", text)


def _find_key(fields: Fields, chosen: str | None, usual: list[str]) -> str | None:
    wanted = [chosen] if chosen else usual
    if wanted[0] in fields:
        return wanted[0]
    by_name = {plain_name(key): key for key in fields}
    return next((by_name[name] for name in map(plain_name, wanted) if name in by_name), None)


def _treebank_documents(
    file: CorpusFile, sentences: Iterable[conllu.Sentence], unit: Unit
) -> Iterator[Document]:
    openers = ("newpar", "newdoc") if unit is Unit.paragraph else ("newdoc",)
    texts: list[str] = []
    name, first, size = file.name, 0, 0
    for sentence in sentences:
        place, comments = f"{file.name}:{sentence.line}", sentence.comments
        if unit is Unit.line:
            yield Document(
                comments.get("sent_id") or place, sentence.text, file.name, sentence.line
            )
            continue
        if ids := [comments[opener] for opener in openers if opener in comments]:
            if texts:
                yield Document(name, "\n\n".join(texts), file.name, first)
            texts, name, size = [], ids[0] or place, 0
        first = first if texts else sentence.line
        texts.append(sentence.text)
        size += len(texts[-1]) + 2
        check_doc_size(size, display_name(file.path), first, "document")
    if texts:
        yield Document(name, "\n\n".join(texts), file.name, first)
