from spacy_cxg.io.tables import markdown, markdown_text


def test_markdown_shows_text_as_text():
    assert markdown_text("<b>[a](b)|*c*\n_d_ &") == r"&lt;b&gt;\[a\](b)\|\*c\* \_d\_ &amp;"
    assert markdown([["depth_first"], ["<i>"]]).splitlines()[::2] == [
        "| depth_first |",
        "| &lt;i&gt;   |",
    ]
