"""Two texts in one doc. The first blank line divides them, so the boundary survives any storage."""

import re

# The extractor counts the same line breaks, so no construction crosses the boundary.
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028]")
_PARAGRAPH_SEPARATOR = "\u2029"
_SPACE_FROM_A_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]\\s*")


def pair(first: str, second: str) -> str:
    """Join two texts with a blank line. Blank lines within them become line breaks."""
    return "\n\n".join(_close_blank_lines(text.strip()) for text in (first, second))


def pair_boundary(text: str) -> tuple[int, int] | None:
    """Return where the first text ends and the second starts, or None if there is only one."""
    for space in _SPACE_FROM_A_BREAK.finditer(text):
        if _has_blank_line(space[0]):
            return len(text[: space.start()].rstrip()), space.end()
    return None


def _close_blank_lines(text: str) -> str:
    return _SPACE_FROM_A_BREAK.sub(lambda s: "\n" if _has_blank_line(s[0]) else s[0], text)


def _has_blank_line(space: str) -> bool:
    return _PARAGRAPH_SEPARATOR in space or len(_LINE_BREAK.findall(space)) > 1
