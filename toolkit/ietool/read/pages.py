"""Reads a saved web page: the article's text, title, date and address, without the furniture."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from ielang.plan import CorpusSource
from ietool.read.files import read_text
from ietool.read.formats import Record

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # It is for downloads, and we make none.
    import trafilatura
    from trafilatura.settings import Document

# A date is taken only where the page states one: a guess from its prose is often the event's.
_DATES = {"original_date": True, "extensive_search": False, "min_date": "1800-01-01"}


def read_page(path: Path, source: CorpusSource) -> Iterator[Record]:
    page = trafilatura.bare_extraction(
        read_text(path, source.encoding),
        include_comments=False,
        with_metadata=True,
        date_extraction_params=dict(_DATES),
    )
    if not isinstance(page, Document):
        yield Record({"text": ""})
        return
    paragraphs = (page.text or "").splitlines()
    if paragraphs[:1] == [page.title]:
        del paragraphs[0]
    text = "\n\n".join(paragraphs)
    yield Record({"text": text, "title": page.title, "date": page.date, "url": page.url})
