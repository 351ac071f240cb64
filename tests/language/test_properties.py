"""Properties of the parser, the compiler and the formatter."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from ielang import editor
from ielang.compiler import compile_spec
from ielang.diagnostics import Report
from ielang.formatter import format_source
from ielang.grammar import spellings, tokenize
from ielang.parser import parse
from ielang.plan import Plan
from ielang.render import render
from ielang.source import Source
from ietool.specs import compile_text, environment

PATH = Path(__file__).parent / "fixtures/everything.ie"
TEXT = PATH.read_text(encoding="utf-8")
STATEMENTS = [each.tokens for each in parse(Source.of(TEXT, PATH), Report()).statements]
PLAN = compile_text(TEXT, PATH)
WORDS = sorted({*spellings().values(), *(str(t) for tokens in STATEMENTS for t in tokens)})
ODD = ['"', '"""', '""', "/", "\\", "#", "\n", "\0", "\x1b", "1e99", "9" * 400, '"{"', "/(/", "é"]

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
GAPS = [" ", " ", " ", "\t ", "\n  ", "\r\n\n\t", ' # slot "x {\n ', "\n# own line\n    "]


@st.composite
def layouts(draw):
    """The same spec with any spacing and comments between its tokens."""
    random = draw(st.randoms(use_true_random=True))
    lines = ("".join(token + random.choice(GAPS) for token in tokens) for tokens in STATEMENTS)
    return "\n".join(lines)


@st.composite
def damaged(draw):
    tokens = [each for tokens in STATEMENTS for each in (*map(str, tokens), "\n")]
    pieces = st.lists(
        st.sampled_from(WORDS) | st.sampled_from(ODD) | st.text(max_size=3), max_size=2
    )
    for _ in range(draw(st.integers(1, 4))):
        place = draw(st.integers(0, len(tokens)))
        tokens[place : place + draw(st.integers(0, 3))] = draw(pieces)
    return " ".join(tokens)


def comments(text):
    return [token.rstrip() for token in tokenize(text) if token.type == "COMMENT"]


@quick
@given(layouts())
def test_neither_layout_nor_formatting_changes_the_plan(text):
    formatted = format_source(Source.of(text, PATH))
    assert compile_text(text, PATH) == compile_text(formatted, PATH) == PLAN
    assert comments(formatted) == comments(text)
    assert format_source(Source.of(formatted, PATH)) == formatted


@quick
@given(st.permutations(STATEMENTS))
def test_statements_come_in_any_order(statements):
    plan = compile_text("\n".join(map(" ".join, statements)), PATH)

    def meaning(plan):
        slots = {s.name: (s.type, set(s.alias_pairs), set(s.alias_rules)) for s in plan.slots}
        return slots, set(plan.rules), plan.documents, plan.examples, plan.model, plan.corpus

    assert meaning(plan) == meaning(PLAN)


@settings(quick, max_examples=200)
@given(damaged() | st.lists(st.sampled_from(WORDS + ODD)).map(" ".join) | st.text(), st.integers(0))
def test_any_text_gives_a_plan_or_diagnostics(text, place):
    source = Source.of(text, PATH)
    compilation = compile_spec(source, environment())
    assert compilation.plan or compilation.errors or compilation.spec.is_module
    assert all(each.remedy for each in compilation.diagnostics)
    assert render(compilation.diagnostics).replace("\n", "").isprintable()
    if compilation.plan:
        assert Plan.from_json(compilation.plan.to_json()) == compilation.plan
        assert compile_text(format_source(source), PATH) == compilation.plan
    if compilation.spec:
        editor.meaning(compilation.spec, place % (len(source.text) + 1), environment())


@quick
@given(st.text(st.characters(exclude_characters="\0\r", codec="utf-8")))
def test_a_string_holds_any_text(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    plan = compile_text(f'slot a : count\ntest "t" {{\ntext "{escaped}"\nexpect a = 1 }}')
    assert plan.examples[0].texts == (text,)
