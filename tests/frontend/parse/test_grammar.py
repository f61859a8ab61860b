"""What the parser builds, and above all how typedef names follow scope."""

import re

import pytest

from tests.harness.syntax import messages, parsed
from toolchain.frontend.options import STANDARDS
from toolchain.frontend.parse import syntax as s


def body(text):
    return parsed(f"typedef int T; void f(void) {{ {text} }}")[1].body.items


def grouping(node):
    match node:
        case s.Binary(token, left, right) | s.Assignment(token, left, right):
            return f"({grouping(left)}{token.text}{grouping(right)})"
        case s.Conditional(_, condition, then, otherwise):
            return f"({grouping(condition)}?{grouping(then)}:{grouping(otherwise)})"
        case s.Unary(token, operand) | s.SizeOf(token, operand) | s.Cast(token, _, operand):
            return f"[{token.text}{grouping(operand)}]"
    return node.token.text


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("a - b - c * d", "((a-b)-(c*d))"),
        ("a || b && c | d ^ e & f == g < h << i + j", "(a||(b&&(c|(d^(e&(f==(g<(h<<(i+j)))))))))"),
        ("a = b += c, d", "((a=(b+=c)),d)"),
        ("a ? b, c : d ? e : f", "(a?(b,c):(d?e:f))"),
        ("a = b ? c : d", "(a=(b?c:d))"),
        ("sizeof (T) * -a", "([sizeofT]*[-a])"),
        ("(T) * a + b", "([([*a]]+b)"),
    ],
)
def test_operators_group_as_in_the_standard(text, grouped):
    assert grouping(body(f"{text};")[0].value) == grouped


def test_else_belongs_to_the_nearest_if():
    (outer,) = body("if (a) if (b) ; else if (c) ; else return;")
    assert outer.otherwise is None
    assert isinstance(outer.then.otherwise.otherwise, s.Return)


def test_derivations_apply_from_the_specifiers_to_the_name():
    (declaration,) = parsed("int *const (*a[2][3])(void);")
    steps = declaration.declared[0].declarator.derivations
    assert [type(step) for step in steps] == [s.PointerTo, s.FunctionOf, s.PointerTo, s.ArrayOf, s.ArrayOf]
    assert (steps[0].qualifiers[0].text, steps[3].length.token.text) == ("const", "3")


# In each, TYPE stands where T is a typedef name, and VALUE where it is not.
@pytest.mark.parametrize(
    "text",
    [
        "{ int T; VALUE } TYPE",
        "{ T T; VALUE } { const T T = T + 1; } { unsigned T; VALUE } TYPE",
        "{ int a = sizeof(T *), T = T + 1, b = T + 1; }",
        "for (int T;;) if (1) VALUE TYPE",
        "for (int T;;) { VALUE } TYPE",
        "if (sizeof(enum { T })) VALUE else VALUE TYPE",
        "if (1) (enum { T })0; else (T *)0; TYPE",
        "do (enum { T })0; while ((T *)0); TYPE",
        "while (sizeof(enum { T })) VALUE TYPE",
        "{ enum { T = sizeof(T *), U = T + 1 }; VALUE }",
        "int g(int T, int a[T]); TYPE",
        "int (*g(int T))(T *); TYPE",
        "struct T { T T; unsigned T : 1; const T : 2; } t; t.T; TYPE",
        "T: goto T; TYPE if (1) T: ; TYPE",
        "{ int (T); VALUE } { int *T; VALUE }",
        "int (*g(int T))(int b) { VALUE } TYPE",
        "int (*g(int a))(int T) { TYPE }",
        "int g(enum { T } a) { VALUE } TYPE",
        "{ typedef int U, V[sizeof(U *)]; } U = 1;",
    ],
)
def test_typedef_names_follow_scope(text):
    assert body(text.replace("TYPE", "{ T const x; } T y;").replace("VALUE", "T++;"))


def test_a_parenthesized_typedef_name_in_a_parameter_is_a_function():
    first, second = (
        parsed("typedef int T; void f(int (T), int (x));")[1].declared[0].declarator.derivations[0].parameters
    )
    assert first.declarator.name is None
    assert isinstance(first.declarator.derivations[0], s.FunctionOf)
    assert second.declarator.name.text == "x"


def test_old_style_definitions_and_implicit_int():
    variable, function, main = parsed("x, *y; static *f(a, b) char *b; register a; { } main() { }")
    assert not variable.specifiers.basic and len(variable.declared) == 2
    assert [name.text for name in function.declarator.derivations[-1].names] == ["a", "b"]
    assert len(function.old_parameters) == 2
    assert main.declarator.derivations[0].parameters is None


def test_attributes_stand_wherever_gcc_takes_them():
    text = """A struct A s { A int a A, b : 1 A; } A const A x A, A *A y asm("z") A = 0;
        enum A e { E A = 1 } A; int (A *p)(A int a A, int *A);
        A void f(void) { l: A; switch ((int (A *)(void))0) { case 1: A; default: if (1) A; } }"""
    tree = parsed(text.replace("A", "__attribute__((__a__, , b(1, c), const))"))
    assert [each.name for each in tree[0].specifiers.types[0].attributes] == ["a", "b", "const"] * 2
    assert [len(each.declarator.attributes) for each in tree[0].declared] == [3, 9]


def test_labels_gather_on_their_statement():
    labelled, before_declaration, _, at_end = body("a: case 1 ... 2: default: x; b: int y; c:")
    assert len(labelled.labels) == 3
    assert before_declaration.body.value is None and at_end.body.value is None


def test_pragma_pack_reaches_records():
    pragmas = ["pack(2)", "pack(push, 1)", "pack(push)", "pack(pop)", "pack(pop)", "pack()"]
    tree = parsed("".join(f"#pragma {pragma}\nstruct {{ int a; }};\n" for pragma in pragmas))
    assert [each.specifiers.types[0].pack for each in tree] == [2, 1, 1, 1, 2, None]


def test_keywords_depend_on_the_standard():
    assert len(parsed("int asm, typeof, inline, restrict;", standard=STANDARDS["c89"])[0].declared) == 4


@pytest.mark.parametrize(
    "text",
    [
        "({ 1; });", "a ?: b;", "int a[2] = {};", "int a[2] = {[0 ... 1] = 1};", "struct s a = {b: 1};",
        "case 1 ... 2: ;", "goto *&&a;", "__label__ a;", "a: int b;", "struct s { int a;; };",
    ],
)  # fmt: skip
def test_extensions_are_errors_only_on_request(text):
    source = f"void f(void) {{ {text} }}"
    assert messages(source) == messages(f"__extension__ {source}", "-pedantic-errors") == []
    assert re.search("error: ISO C(17)? does not allow", messages(source, "-pedantic-errors")[0])


@pytest.mark.parametrize(
    "text", ["; int a;", "for (int a;;);", "(int){1};", "int a[] = {[0] = 1};", "// a\n"]
)
def test_c89_lacks_what_came_later(text):
    source = f"void f(void) {{ {text} }}"
    assert messages(source, "-pedantic-errors") == []
    assert "error: ISO C89" in messages(source, "-pedantic-errors", standard=STANDARDS["gnu89"])[0]


@pytest.mark.parametrize("link", ["a + ", "a = ", "a ? b : ", "if (a) ; else ", "case 1: ", "a->"])
def test_chains_have_any_length(link):
    assert len(body(link * (s.MAX_NESTING + 1) + "a;")) == 1


@pytest.mark.parametrize("opening", ["(", "{", "-", "if (a) ", "(int)", "struct {"])
def test_nesting_has_a_limit(opening):
    (message,) = messages("void f(void) { " + f"{opening} " * (s.MAX_NESTING + 1))
    assert "past the limit" in message
