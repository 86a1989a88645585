"""Griffe extensions that prepare the docstrings for the API reference."""

import re

import griffe

# One name or several, perhaps a type, and a text that may go on in indented lines.
ENTRY = re.compile(r"^(\*{0,2}\w+(?:, \w+)*)( \(.*?\))?: (.*(?:\n +.*)*)", re.MULTILINE)


def definition(entry):
    names = ", ".join(f"`{name}`" for name in entry[1].split(", "))
    return f"{names}{entry[2] or ''}\n:   {' '.join(entry[3].split())}\n"


class ArgumentLists(griffe.Extension):
    """Show spaCy's `name: text` lines as a definition list."""

    def on_instance(self, *, obj, **_):
        if obj.docstring:
            summary, *rest = obj.docstring.value.split("\n\n")
            # A line of prose can start with a word and a colon too, so a list must open with one.
            rest = [ENTRY.sub(definition, part) if ENTRY.match(part) else part for part in rest]
            obj.docstring.value = "\n\n".join([summary, *rest])


class HideBareAttributes(griffe.Extension):
    """Leave out the attributes that `__init__` sets with neither a type nor a docstring."""

    def on_class_members(self, *, cls, **_):
        for name, member in list(cls.members.items()):
            if member.labels == {"instance-attribute"} and not (
                member.annotation or member.docstring
            ):
                del cls.members[name]
