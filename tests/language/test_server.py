"""Talks to a real `ietool lsp` process as an editor would."""

import itertools
import json
import subprocess
import sys

import pytest


class Editor:
    def __init__(self, process, folder):
        self.process, self.folder, self.ids = process, folder, itertools.count()
        self.document = {"uri": (folder / "my spec.ie").as_uri()}

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def ask(self, method, params):
        self.send(method, params, id=next(self.ids))
        return self.receive()["result"]

    def type(self, text):
        """Replace the document's text, and return its diagnostics."""
        document = self.document | {"version": next(self.ids)}
        changes = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send("textDocument/didChange", changes)
        return self.receive()["params"]["diagnostics"]

    def at_cursor(self, feature, text):
        """`^` marks the cursor."""
        self.type(text.replace("^", ""))
        lines = text.split("^")[0].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        params = {"textDocument": self.document, "position": position}
        return self.ask(f"textDocument/{feature}", params)


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("specs")
    (folder / "shared.ie").write_text("\ntype vessel = PRODUCT\n", encoding="utf-8")
    (folder / "broken.ie").write_text("type t = ORGS\n", encoding="utf-8")
    command = [sys.executable, "-m", "ietool", "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(process, folder)
        editor.ask("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
        editor.send("initialized", {})
        opened = editor.document | {"languageId": "ie", "version": 0, "text": ""}
        editor.send("textDocument/didOpen", {"textDocument": opened})
        editor.receive()
        yield editor
        editor.ask("shutdown", None)
        editor.send("exit", None)
    assert process.returncode == 0


def test_diagnostics_come_and_go_and_count_in_utf16(editor):
    (found,) = editor.type('# one\r\nslot a : words "😀" | cuont\r\n')
    assert found["code"] == "E302"
    assert "did you mean `count`?" in found["message"]
    assert found["range"]["start"] == {"line": 1, "character": 22}
    assert editor.type("slot a : count") == []


def test_an_error_in_a_module_is_shown_on_its_use(editor):
    (found,) = editor.type("slot a : count\nuse shared, broken")
    assert found["range"]["start"] == {"line": 1, "character": 12}
    assert found["relatedInformation"][0]["location"]["uri"].endswith("broken.ie")


@pytest.mark.parametrize(
    ("line", "offered", "absent"),
    [
        ("sl^", "slot", "count"),
        ("slot b : ^", "vessel", "dead"),
        ("slot b : only ^", "ORG", "count"),
        ("slot b : place(^", "region", "count"),
        ("slot b : count { pick ^ }", "latest", "column"),
        ("slot b : count {\n^", "default", "slot"),
        ("prefer d^", "dead", "count"),
        ("alias ^", "count", "slot"),
        ("model ^", "searn", "entity"),
        ("model searn(beta: 1, ^)", "epochs", "searn"),
        ("use std.n^", "std.numbers", "dead"),
        ('test "t" {\n  expect ^', "dead", "count"),
        ('documents mentioning "No. {^}"', "dead", "and"),
    ],
)
def test_completion_fits_the_place(editor, line, offered, absent):
    items = editor.at_cursor("completion", f"use shared\nslot dead : count\n{line}")
    labels = [item["label"] for item in items]
    assert offered in labels
    assert absent not in labels


def test_hover_tells_a_slot_from_a_type_of_the_same_name(editor):
    def hover(text):
        return editor.at_cursor("hover", text)["contents"]["value"]

    assert "slot date : date { pick latest }" in hover("slot da^te : date {pick latest}")
    assert "A day, a month or a year" in hover("slot date : da^te")
    assert editor.at_cursor("hover", "slot date : date # da^te") is None


def test_definitions_are_found_across_files(editor):
    found = editor.at_cursor("definition", 'use shared\nslot a : words "😀" | ves^sel')
    assert found["uri"] == (editor.folder / "shared.ie").as_uri()
    assert found["range"]["start"] == {"line": 1, "character": 5}
    assert editor.at_cursor("definition", 'use "sha^red.ie"')["uri"] == found["uri"]
    assert editor.at_cursor("definition", "extend planecrash\nprefer cr^ew")["uri"].endswith(
        "planecrash.ie"
    )


def test_formatting(editor):
    params = {"textDocument": editor.document, "options": {"tabSize": 2, "insertSpaces": True}}
    editor.type("slot a:count\n")
    (edit,) = editor.ask("textDocument/formatting", params)
    assert edit["newText"] == "slot a : count\n"
    assert edit["range"]["end"] == {"line": 1, "character": 0}
    editor.type("slot a count")
    assert not editor.ask("textDocument/formatting", params)
