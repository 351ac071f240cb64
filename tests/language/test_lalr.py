from ielang.lalr import load_parser

GRAMMAR = 'start: "a" NAME+\nNAME: /[b-z]/'


def test_saved_tables_parse_alike_and_damaged_ones_are_rebuilt(tmp_path):
    tree = load_parser(GRAMMAR, tmp_path).parse("abc")
    (path,) = tmp_path.iterdir()
    saved = path.read_bytes()
    assert load_parser(GRAMMAR, tmp_path).parse("abc") == tree
    path.write_bytes(saved.replace(b"b-z", b"x-z"))
    assert load_parser(GRAMMAR, tmp_path).parse("abc") == tree
    assert b"x-z" not in path.read_bytes()


def test_another_grammar_gets_its_own_tables(tmp_path):
    load_parser(GRAMMAR, tmp_path)
    assert load_parser(GRAMMAR.replace("b-z", "0-9"), tmp_path).parse("a1").children == ["1"]


def test_no_cache_folder_is_needed(tmp_path):
    (tmp_path / "file").touch()
    assert load_parser(GRAMMAR, tmp_path / "file/folder").parse("ab").children == ["b"]
