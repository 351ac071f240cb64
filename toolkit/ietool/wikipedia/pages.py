"""Streams the articles of MediaWiki XML exports and dumps, and of wikitext files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

from ietool.errors import InputError
from ietool.read import limits
from ietool.read.files import open_bytes, read_text, too_large
from ietool.read.folders import list_files

_ENDINGS = re.compile(r"(\.(wiki|wikitext|mediawiki|mw|txt))?(\.(gz|bz2|xz))?$", re.IGNORECASE)
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|mediawiki|!DOCTYPE|html)", re.IGNORECASE)
_AGAIN = "save the file that Special:Export gives, unchanged"


class Page(NamedTuple):
    title: str
    wikitext: str
    url: str
    place: str


def read_pages(inputs: Sequence[str]) -> Iterator[Page]:
    """The last revision of each article. Redirects, talk pages and templates are left out."""
    for path, name in list_files(inputs).items():
        with open_bytes(path) as stream:
            is_xml = _XML.match(stream.read(200)) is not None
        title = _ENDINGS.sub("", PurePosixPath(name).name, count=1).replace("_", " ")
        pages = _export(path) if is_xml else [Page(title, read_text(path, "utf-8"), "", str(path))]
        for page in pages:
            if len(page.wikitext) > limits.DOCUMENT_CHARACTERS:
                raise too_large("the page", limits.DOCUMENT_CHARACTERS, "characters", page.place)
            if not page.wikitext.lstrip()[:9].upper().startswith("#REDIRECT"):
                yield page


def _export(path: Path) -> Iterator[Page]:
    site = ""
    fields: dict[str, str] = {}
    with open_bytes(path) as stream:
        try:
            events = ElementTree.iterparse(stream, ("start", "end"))
            _, root = next(events)
            if _tag(root) != "mediawiki":
                raise InputError("this is not a MediaWiki export", path, _AGAIN)
            for event, element in events:
                if event == "start":
                    continue
                tag = _tag(element)
                if tag == "base":
                    site = (element.text or "").rpartition("/")[0]
                elif tag in ("title", "ns", "text", "redirect"):
                    fields[tag] = element.text or ""
                elif tag == "revision":
                    element.clear()
                elif tag == "page":
                    if fields.get("ns", "0") == "0" and "redirect" not in fields:
                        title = fields.get("title", "")
                        url = site and f"{site}/{quote(title.replace(' ', '_'), safe='/(),:')}"
                        yield Page(title, fields.get("text", ""), url, f"{path}, page {title}")
                    fields = {}
                    root.clear()
        except ElementTree.ParseError as error:
            problem = f"the XML is broken or cut short: {str(error).partition(':')[0]}"
            raise InputError(problem, f"{path}:{error.position[0]}", _AGAIN) from None


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
