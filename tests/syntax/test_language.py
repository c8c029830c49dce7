"""What parses, and into which tree."""

import pytest

from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.tokens import TokenKind
from tests.syntax.support import SAMPLE, SHARED, problems, sketches


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a ?? b ?? c", "Binary(?? a Binary(?? b c))"),
        ("a |> f(1) |> g() ?? b", "Binary(?? Pipe(Pipe(a Call(f 1)) Call(g)) b)"),
        ("f(1) >> g(2) |> h()", "Pipe(Binary(>> Call(f 1) Call(g 2)) Call(h))"),
        ("1 + 2 * 3 - 4 % 5", "Binary(- Binary(+ 1 Binary(* 2 3)) Binary(% 4 5))"),
        ("a -1", "Binary(- a 1)"),
        ("a - -1.5", "Binary(- a -1.5)"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("[90min, 2h, 0s,]", "List(Duration(5400) Duration(7200) Duration(0))"),
        ("[,]", "List()"),
        ("f (1) [0] . a.b", "Field(Field(Index(Call(f 1) 0) a) b)"),
        ("Kind.ipsec.1", "Kind.ipsec.1"),
        ("a.b as c.D as E", "Cast(Cast(a.b NamedType(c.D)) NamedType(E))"),
        ("[true, true_count, true.x, null, unchecked(a)]", "List(True true_count true.x null Call(unchecked a))"),
        ("{ a = 1, 'b c' = 2 d { let e = 3 } }", "{a=1 b c=2 Block(d {Let(e 3)})}"),
        (r'{ "a\n" = 1 }', r"{a\n=1}"),
        ("if a.on { m { b = 1 } } else { 2 }", "If(a.on Branch(ModuleCall(m {b=1})) Branch(2))"),
        ("if if a { b } else { c } { 1 }", "If(If(a Branch(b) Branch(c)) Branch(1))"),
        (
            "for k, _ in up.xs { let a = k read b.C {} }",
            "For(entries k _ up.xs Branch(Let(a k) Resource(True b.C {})))",
        ),
        ("for(i, x)in f(y)[0] { m {} }", "For(indexed i x Index(Call(f y) 0) Branch(ModuleCall(m {})))"),
        ("[use { a = 1 }, upstream_state {}, provider p {}]", "List(Use({a=1}) Upstream({}) Provider(p {}))"),
        ("wait a { until = a.b == 1 timeout = 1m }", "Wait(a {until=Binary(== a.b 1) timeout=Duration(60)})"),
        ("1 /* a /* ' */ b */ + 2", "Binary(+ 1 2)"),
        (r"'it\'s \\ ${a}'", """s("it's \\\\ ${a}")"""),
        (r'"\${a} $b\n"', r"s('${a} $b\n')"),
        ('"a${ f("b${c}", { k = \'}\' }) }${}"', "s('a' Hole(Call(f s('b' Hole(c)) {k=s('}')})) Hole())"),
        ("<<E\n a\\${b}\n E\n", "s(' a\\\\' Hole(b))"),
        ("<<-E\n    ${a}  b\n\n      c\n  E", r"s(Hole(a) '  b\n\n  c')"),
        ("<<'E'\n ${a}\nEE\nE", r"s(' ${a}\nEE')"),
        ("<<-'E'\r\n  a\r\n  b\r\n  E\r\n", r"s('a\r\nb\r')"),
        ("f(<<E\nE\n, 1)", "Call(f s() 1)"),
        ("'a\nlet b = 1\nc'", r"s('a\nlet b = 1\nc')"),
    ],
)
def test_expressions(text, expected):
    assert problems(f"let x = {text}") == []
    assert sketches(f"let x = {text}") == [f"Let(x {expected})"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let _ = 1 let b: Int = 2", "Let(_ 1); Let(b NamedType(Int) 2)"),
        ("a.B { a = 5 m = 1 letter = 2 }", "Resource(a.B {a=5 m=1 letter=2})"),
        (
            "providers {} reader.x.Y {} type {}",
            "ModuleCall(providers {}); Resource(reader.x.Y {}); ModuleCall(type {})",
        ),
        ("require !a == 1 || b && c, 'm'", "Require(Binary(|| Not(Binary(== a 1)) Binary(&& b c)) s('m'))"),
        (
            "arguments { require: struct = {} require a, 'm' }",
            "Arguments(Parameter(require NamedType(struct) {}) Require(a s('m')))",
        ),
        ("arguments { n: Int { default = 1 } }", "Arguments(Parameter(n NamedType(Int) {default=1}))"),
        ("import { to = a.B 'x' id = 'i' }", "StateBlock(import {to=Address(a.B s('x')) id=s('i')})"),
        ("type A(T) = list(T, min = 1)", "Alias(A T NamedType(list True NamedType(T) Limit(min 1)))"),
        (
            "type F = (fn(A) -> B | 'c') | struct { d?: E }",
            "Alias(F UnionType(GroupType(FunctionType(NamedType(A) UnionType(NamedType(B) LiteralType(s('c'))))) "
            "StructType(FieldType(d True NamedType(E)))))",
        ),
        ("fn f(): struct {} {{}}", "Function(f StructType() Branch({}))"),
        ("fn f() { let a = b\n[a, 1] }", "Function(f Branch(Let(a b) List(a 1)))"),
        ("fn f() { let a = g()\n[a] |> h() }", "Function(f Branch(Let(a Call(g)) Pipe(List(a) Call(h))))"),
        ("fn f() { let a = g()\n(a) }", "Function(f Branch(Let(a Call(g)) Group(a)))"),
        ("fn f() { let a = b\n{ 'k' = a } }", "Function(f Branch(Let(a b) {k=a}))"),
        ("fn f() { let a = b.c\n{ k = a, j = 1 } }", "Function(f Branch(Let(a b.c) {k=a j=1}))"),
        ("fn f() { let a = b [0] a }", "Function(f Branch(Let(a Index(b 0)) a))"),
        ("fn f() { let a = 1\na -1 }", "Function(f Branch(Let(a 1) Binary(- a 1)))"),
        ("fn f() { let a = 1\ng() [0] }", "Function(f Branch(Let(a 1) Index(Call(g) 0)))"),
        ("fn f() { let a = 1\n-1 }", "Function(f Branch(Let(a 1) -1))"),
        ("fn f() { let a = b if a { 1 } else { 2 } }", "Function(f Branch(Let(a b) If(a Branch(1) Branch(2))))"),
        ("a.B {\nlet c = 1\nd {\ne = 1\n}\n}", "Resource(a.B {Let(c 1) Block(d {e=1})})"),
    ],
)
def test_statements(text, expected):
    assert problems(text) == []
    assert "; ".join(sketches(text)) == expected


KEYWORDS = "let fn for in if else as require struct read use wait provider backend upstream_state type import exports"


@pytest.mark.parametrize("word", KEYWORDS.split())
@pytest.mark.parametrize(
    "template",
    [
        "a.B { @ = @\n @ = [@, f(@)]\n @ { @ = a.@ }\n x = if c { 1 } else { 2 }\n @ = { @ = @, @ = f().@ } }",
        "a.B { x = @\n 'k' = @ }",
        "let @ = @\nlet y = @\nfn f(a, @) { @ }",
        "arguments { @: Int = @\n @: struct { @: Int } }\nexports { @ = @\n @: Int = 1 }",
        "for @ in @ { m { @ = @ } }\nfor @, @ in @ { m {} }",
        "if @ { m {} }\nlet y = if @ { @ } else { @ }",
        "let y = \"${@}\"\nrequire @ == @, 'm'",
        "let y = wait @ { until = @.a == @ }",
    ],
)
def test_no_word_is_reserved(template, word):
    text = template.replace("@", word)
    assert problems(text) == []
    assert sketches(text) == [sketch.replace("plain", word) for sketch in sketches(template.replace("@", "plain"))]


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        (r"let a = 'x\n'", r"\n", "escape"),
        (r'let a = "x\d"', r"\d", "escape"),
        ("let a = 9223372036854775808", "9223372036854775808", "64-bit"),
        ("let a = " + "9" * 5000, "9" * 5000, "64-bit"),
        ("let a = 9999999999999999h", "9999999999999999h", "too long"),
        ("let a = 1h30m", "1h30m", "duration"),
        ("let _a = 1", "_a", "letter"),
        ("let a = <<E # c", "<<E ", "end of a line"),
        ('let a = <<E\n${f("b")}\nE', '"b"', "single quotes"),
        ('let a = { "${b}" = 1 }', '"${b}"', "interpolate"),
        ("let a = { let b = 1 }", "let", "not allowed"),
        ("let a = { b {}, c = 1 }", ",", "comma"),
        ("a.B { b = 1, c = 2 }", ",", "comma"),
        ("a.B { let _ = 1 }", "_", "top-level"),
        ("m { b {} }", "b", "nested block"),
        ("m { 'b' = 1 }", "'b'", "quoted"),
        ("provider p { let b = 1 }", "b", "`let`"),
        ("let a = f(1,)", ",", "a value"),
        ("arguments { a: Int { other = 1 } }", "other", "description"),
        ("arguments { a: Int { validation { other = 1 } } }", "other", "condition"),
        ("let a = if b { 1 } else if c { 2 } else { 3 }", "if", "Nest"),
        ("let a = if b == 1 { 1 } else { 2 }", "==", "`require`"),
        ("require a < b < c, 'm'", "<", "&&"),
        ("require a == [1], 'm'", "[1]", "list"),
        ("for a in b { 1 }", "1", "resource"),
        ("for a in b ?? c { m {} }", "b ?? c", "parentheses"),
        ("read a.B {}", "a.B", "`let"),
        ("use { source = 'a' }", "use", "`let"),
        ("removed { from = 'a' }", "'a'", "address"),
        ("fn f() { let a = b\n(a) }", ")", "result"),
        ("let a = \u201cb\u201d", "\u201c", "smart quote"),
        ("let a =\u00a01", "\u00a0", "no-break space"),
        ("l\0e\0t\0 \0a\0", "\0", "save it as UTF-8"),
    ],
)
def test_refusals(text, marked, words):
    [(_, found, message)] = problems(text)
    assert found == marked
    assert words in message


def test_a_byte_order_mark_only_warns():
    [chunk] = Document("\ufefflet a = 1").chunks
    assert [problem.code for problem in chunk.problems] == ["not-portable"]
    assert not chunk.damaged


def test_positions_hold_in_a_heredoc():
    [chunk] = Document("let a = <<-E\r\n    x ${vpc.id}\r\n    E\r\n").chunks
    hole = chunk.statement.value.parts[1]
    assert chunk.text[hole.start : hole.end] == "${vpc.id}"
    assert chunk.text[hole.value.start : hole.value.end] == "vpc.id"


def test_comments_stay_with_their_statement():
    chunks = Document("# a\nlet a = 1 # b\u2028c\n\n/* d */\nlet b = 2\n# e\n").chunks
    comments = [[chunk.text[comment.start : comment.end] for comment in chunk.comments] for chunk in chunks]
    assert comments == [["# a", "# b\u2028c"], ["/* d */"], ["# e"]]
    assert chunks[-1].statement is None


def test_tokens_tell_keywords_from_names():
    [chunk] = Document('let if = "a${for.b}" # c').chunks
    kinds = [token.kind.value for token in chunk.tokens() if token.kind is not TokenKind.WHITESPACE]
    assert " ".join(kinds) == (
        "keyword name operator string string interpolation name punctuation name interpolation string comment"
    )
    assert chunk.words() == {"let", "if", "for", "b"}


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_the_sample_is_valid(line_break):
    assert problems(SAMPLE.replace("\n", line_break)) == []


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the conformance data")
def test_real_configurations_parse_without_recovery():
    paths = list((SHARED / "corpus").rglob("*.crn"))
    assert paths
    for path in paths:
        chunks = Document(path.read_bytes().decode()).chunks
        assert not any(chunk.problems or chunk.recovered for chunk in chunks), path


DEEP = {
    "lists": lambda n: "[" * n + "]" * n,
    "sums": lambda n: "1" + " + 1" * n,
    "fallbacks": lambda n: "1" + " ?? 1" * n,
    "fields": lambda n: "f()" + ".a" * n,
    "holes": lambda n: '"${' * (n // 2) + "1" + '}"' * (n // 2),
    "blocks": lambda n: "a.B {\n" + "b {\n" * (n // 2) + "}\n" * (n // 2) + "}",
}


@pytest.mark.parametrize("shape", DEEP)
@pytest.mark.parametrize("depth", [190, 202, 3000])
def test_depth_is_limited(shape, depth):
    deep, after = Document(f"let a = {DEEP[shape](depth)}\nlet b = 1\n").chunks
    assert [problem.code for problem in deep.problems] == ["limit-exceeded"] * (depth > 200)
    assert isinstance(deep.statement, tree.Let)
    assert deep.statement.name.text == "a"
    assert not after.damaged
