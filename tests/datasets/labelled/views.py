"""Short views of a data set, for assertions."""


def aspects(dataset):
    """Each aspect as its text with the span in brackets, then its label."""
    return [
        f"{item.text[:start]}[{item.text[start:end]}]{item.text[end:]} {label}"
        for item in dataset.items
        for start, end, label in item.marks
    ]


def labelled(dataset):
    return [(item.text, item.label or item.score) for item in dataset.items]


def skipped(dataset):
    return [(record.line, record.reason.name) for record in dataset.skipped]
