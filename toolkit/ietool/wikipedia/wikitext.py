"""Turns an article's wikitext into its infoboxes' cells and its prose."""

import re
from collections import Counter
from collections.abc import Collection

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from ietool.wikipedia.templates import Call, expand, is_silent

# These go before parsing, so that broken markup inside one cannot hide the infobox around it.
_ASIDES = re.compile(
    r"<!--.*?-->|<ref\b[^<>]*/\s*>|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref\s*>|__[A-Z]+__",
    re.DOTALL | re.IGNORECASE,
)
_EMPHASIS = re.compile(r"'{5}|'{2,3}(?!')")
_NOT_PROSE = frozenset("table gallery ref references math timeline imagemap sup s del".split())
_LINE_TAGS = frozenset("br hr li dd dt p div blockquote".split())
_MEDIA = re.compile(r"\s*(file|image|category|[a-z]{2}):(?! )", re.IGNORECASE)
_BACK_MATTER = re.compile(
    r"see also|(foot|explanatory )?notes|references|citations|sources|bibliography"
    r"|further reading|external links|notes and references",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"(.*_)?(image|img|caption|alt|upright|logo|pushpin)\d*(_.*|size)?")


def template_key(name: str) -> str:
    """`Template:Infobox_storm` and `infobox storm` are one template."""
    return " ".join(name.replace("_", " ").lower().split()).removeprefix("template:").strip()


class Article:
    """`unknown` counts the templates that were left out, by whether they were in a cell."""

    def __init__(self, wikitext: str) -> None:
        # Emphasis is not parsed: editors often leave it unclosed, and it would swallow a template.
        self._code = mwparserfromhell.parse(_ASIDES.sub("", wikitext), skip_style_tags=True)
        self.unknown: Counter[tuple[str, bool]] = Counter()
        self._boxes: list[nodes.Template] = []

    def infoboxes(self, keys: Collection[str]) -> list[dict[str, str]]:
        """The cells of each infobox with one of the names, by column. They leave the prose."""
        self._boxes = [
            t for t in self._code.ifilter_templates() if template_key(str(t.name)) in keys
        ]
        return [self._cells(box) for box in self._boxes]

    def prose(self) -> str:
        """Paragraphs and headings, with a blank line between them."""
        pieces, skipping = [], 0
        for node in self._code.nodes:
            if isinstance(node, nodes.Heading) and not 0 < skipping < node.level:
                skipping = node.level if _BACK_MATTER.fullmatch(node.title.strip()) else 0
            if not skipping:
                pieces.append(self._node(node, in_cell=False))
        paragraphs = re.split(r"\n\s*\n", "".join(pieces))
        return "\n\n".join(filter(None, map(_tidy, paragraphs)))

    def _cells(self, box: nodes.Template) -> dict[str, str]:
        cells = {}
        for parameter in box.params:
            column = re.sub(r"\W+", "_", parameter.name.strip().lower()).strip("_")
            if parameter.showkey and column and not _PICTURE.fullmatch(column):
                text = self._text(parameter.value, in_cell=True).replace("|", "/")
                items = (_tidy(line).strip("*•,; ") for line in text.splitlines())
                if cell := _joined(list(filter(None, items))):
                    cells[column] = cell
        return cells

    def _text(self, code: Wikicode, *, in_cell: bool) -> str:
        return "".join(self._node(node, in_cell=in_cell) for node in code.nodes)

    def _node(self, node: nodes.Node, *, in_cell: bool) -> str:
        shown: Wikicode | None = None
        match node:
            case nodes.Text():
                return _EMPHASIS.sub("", str(node))
            case nodes.HTMLEntity():
                return str(node.normalize()).encode("utf-8", "replace").decode("utf-8")
            case nodes.Template():
                return self._template(node, in_cell=in_cell)
            case nodes.Heading():
                return f"\n\n{self._text(node.title, in_cell=in_cell)}\n\n"
            case nodes.Wikilink() if not _MEDIA.match(str(node.title)):
                return self._text(node.text or node.title, in_cell=in_cell).lstrip(":")
            case nodes.ExternalLink():
                shown = node.title if node.brackets else node.url
            case nodes.Tag() if str(node.tag).lower() in _LINE_TAGS:
                line = "\n" if in_cell else "\n\n"
                inner = self._text(node.contents, in_cell=in_cell) if node.contents else ""
                return line + inner + line * bool(inner)
            case nodes.Tag() if str(node.tag).lower() not in _NOT_PROSE:
                shown = node.contents
        return self._text(shown, in_cell=in_cell) if shown else ""

    def _template(self, template: nodes.Template, *, in_cell: bool) -> str:
        # A parser function has its first argument after a colon: {{formatnum:1200}}.
        head = self._text(template.name, in_cell=in_cell).strip()
        name, colon, first = re.sub("(?i)^template:", "", head).partition(":")
        name = template_key(name)
        if is_silent(name) or any(template is box for box in self._boxes):
            return ""
        given = {
            str(p.name).strip(): self._text(p.value, in_cell=in_cell).strip()
            for p in template.params
        }
        numbered = sorted((key for key in given if key.isdecimal()), key=lambda k: (len(k), k))
        arguments = [first.strip()] * bool(colon) + [given[key] for key in numbered]
        if (text := expand(Call(name, arguments, given, in_cell))) is None:
            self.unknown[name, in_cell] += 1
        return text or ""


def _tidy(text: str) -> str:
    """On one line, without the brackets and commas that stood around what was left out."""
    text = re.sub(r" ?\([ ,;]*\)|(?<=\()[ ,;]+", "", " ".join(text.split()))
    return re.sub(r" (?=[,.;](?: |$))", "", text).strip()


def _joined(items: list[str]) -> str:
    """A line in brackets is a remark on the one before, and no value of its own."""
    values: list[str] = []
    for item in items:
        values.append(f"{values.pop()} {item}" if values and item.startswith("(") else item)
    return " | ".join(dict.fromkeys(values))
