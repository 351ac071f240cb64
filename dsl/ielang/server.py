"""The language server: carries the compiler's answers over the Language Server Protocol."""

import re
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ielang import editor
from ielang.compiler import Compilation, Environment, compile_spec
from ielang.diagnostics import Diagnostic
from ielang.formatter import format_source
from ielang.source import Source, Span

_KINDS = {
    "keyword": lsp.CompletionItemKind.Keyword,
    "slot": lsp.CompletionItemKind.Field,
    "type": lsp.CompletionItemKind.Class,
    "method": lsp.CompletionItemKind.Function,
    "parameter": lsp.CompletionItemKind.Property,
    "module": lsp.CompletionItemKind.Module,
}


def serve(environment: Environment, *, version: str) -> None:
    """Answer an editor on standard input and output until it leaves."""
    server = LanguageServer("ietool", version, lsp.TextDocumentSyncKind.Full)
    session = _Session(server, environment)
    # pygls sets attributes on its handlers, which bound methods do not allow.
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(lambda p: session.check(p.text_document.uri))
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(lambda p: session.check(p.text_document.uri))
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(lambda _: session.check_all())
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(lambda p: session.close(p.text_document.uri))
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION)(lambda p: session.complete(p))
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(lambda p: session.hover(p))
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(lambda p: session.definition(p))
    server.feature(lsp.TEXT_DOCUMENT_FORMATTING)(lambda p: session.format(p.text_document.uri))
    server.start_io()


class _Session:
    def __init__(self, server: LanguageServer, environment: Environment) -> None:
        self.server, self.environment = server, environment
        self.compiled: dict[str, Compilation] = {}

    def check(self, uri: str) -> None:
        source = self._source(uri)
        compilation = self.compiled[uri] = compile_spec(source, self.environment)
        imports = compilation.spec.imports if compilation.spec else {}
        doors = {module: name.span for name, module in imports.items()}
        self._publish(uri, [self._translate(d, source, doors) for d in compilation.diagnostics])

    def check_all(self) -> None:
        """A file that was saved may be one that the others use."""
        for uri in list(self.compiled):
            self.check(uri)

    def close(self, uri: str) -> None:
        self.compiled.pop(uri, None)
        self._publish(uri, [])

    def complete(self, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
        if not (spec := self.compiled[params.text_document.uri].spec):
            return []
        word = editor.word_at(spec.source, self._offset(spec.source, params.position))
        return [
            lsp.CompletionItem(
                offer.name,
                kind=_KINDS[offer.kind],
                detail=offer.signature,
                documentation=offer.summary,
                text_edit=lsp.TextEdit(self._range(word), offer.name),
            )
            for offer in editor.offers(spec, word.start, self.environment)
        ]

    def hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        if not ((offer := self._meaning(params)) and offer.signature):
            return None
        fence = "```" + max(re.findall("`*", offer.signature), key=len)
        text = f"{fence}ie\n{offer.signature}\n{fence}\n{offer.summary}"
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text))

    def definition(self, params: lsp.DefinitionParams) -> lsp.Location | None:
        offer = self._meaning(params)
        return self._location(offer.definition) if offer and offer.definition else None

    def format(self, uri: str) -> list[lsp.TextEdit]:
        source = self._source(uri)
        formatted = format_source(source)
        if not isinstance(formatted, str) or formatted == source.text:
            return []
        return [lsp.TextEdit(self._range(Span(source, 0, len(source.text))), formatted)]

    def _meaning(self, params: lsp.HoverParams | lsp.DefinitionParams) -> editor.Offer | None:
        if not (spec := self.compiled[params.text_document.uri].spec):
            return None
        return editor.meaning(spec, self._offset(spec.source, params.position), self.environment)

    def _translate(
        self, diagnostic: Diagnostic, source: Source, doors: dict[Source, Span]
    ) -> lsp.Diagnostic:
        """A fault in another file is shown on the `use` or `extend` that leads there."""
        span, message, related = diagnostic.span, diagnostic.message, None
        if span.source.path != source.path:
            related = [lsp.DiagnosticRelatedInformation(self._location(span), message)]
            message = f"{span}: {message}"
            span = doors.get(span.source) or next(iter(doors.values()), Span(source))
        return lsp.Diagnostic(
            self._range(span),
            f"{message}\nhelp: {diagnostic.remedy}",
            severity=lsp.DiagnosticSeverity[diagnostic.severity.title()],
            code=diagnostic.code.value,
            source="ietool",
            related_information=related,
        )

    def _publish(self, uri: str, diagnostics: list[lsp.Diagnostic]) -> None:
        self.server.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(uri, diagnostics)
        )

    def _source(self, uri: str) -> Source:
        path = Path(to_fs_path(uri) or "untitled.ie").absolute()
        return Source.of(self.server.workspace.get_text_document(uri).source, path)

    def _offset(self, source: Source, position: lsp.Position) -> int:
        codec = self.server.workspace.position_codec
        lines = [f"{line}\n" for line in source.lines]
        place = codec.position_from_client_units(lines, position)
        return source.offset(place.line + 1, place.character + 1)

    def _range(self, span: Span) -> lsp.Range:
        codec, lines = self.server.workspace.position_codec, span.source.lines
        start, end = (
            lsp.Position(line - 1, codec.client_num_units(lines[line - 1][: column - 1]))
            for line, column in map(span.source.position, (span.start, span.end))
        )
        return lsp.Range(start, end)

    def _location(self, span: Span) -> lsp.Location:
        return lsp.Location(span.source.path.absolute().as_uri(), self._range(span))
