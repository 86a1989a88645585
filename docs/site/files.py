"""A MkDocs hook that gives the site the repository's shape, so a link works in both.

MkDocs reads only `docs/`. This keeps that prefix on its files, and adds whatever the pages link
to outside it, such as the examples.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[2]
TOP_PAGES = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"]
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)#]+)")


def on_files(files, config):
    def site_file(path, **options):
        return File(path, str(ROOT), config.site_dir, config.use_directory_urls, **options)

    site = Files(
        site_file(f"docs/{file.src_uri}", inclusion=file.inclusion)
        if file.src_dir == config.docs_dir
        else file
        for file in files
    )
    for path in TOP_PAGES:
        site.append(site_file(path))
    for page in site.documentation_pages():
        for target in RELATIVE_LINK.findall(page.content_string):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(page.src_uri), target))
            if path not in site.src_uris and (ROOT / path).is_file():
                # With this ending a browser shows the file, and does not download it.
                site.append(site_file(path, dest_uri=f"{path}.txt"))
    return site
