"""Symbols, folding, selection, signatures, colours, inlays and the glossary."""

from textwrap import dedent

import pytest

from carina_analysis.ide.hover import regions
from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.inlay_hints import inlay_hints
from carina_analysis.ide.navigation.ranges import folds, selections
from carina_analysis.ide.navigation.symbols import document_symbols, workspace_symbols
from carina_analysis.ide.semantic_tokens import semantic_tokens
from carina_analysis.ide.signature_help import signature_at
from carina_analysis.providers.aws_settings import REGIONS
from carina_analysis.semantics.operations.builtins import BUILTINS
from carina_analysis.syntax.document import Document
from tests.ide.marks import opened

MODULE = "\n#- /mod/main.crn\narguments { size: Int = 1 }\nattributes { out = size }\n"


def outline(symbols, depth=0):
    return [
        line
        for each in symbols
        for line in (f"{'  ' * depth}{each.kind.name} {each.name}: {each.detail}", *outline(each.children, depth + 1))
    ]


def test_outline(tmp_path):
    text = """
        provider acme {}
        let mod = use { source = './mod' }
        let password = secret('hunter2')
        let host = acme.net.Host { let n = 1  route { metric = n } }
        let lans = for x in [1] { acme.net.Lan {} }
        for (i, x) in [1] { mod {} }
        fn f(a: Int, b = 1) { a }
        moved { from = acme.net.Host 'old'  to = acme.net.Host 'host' }
        exports { id: String = host.id }
        let = 1
    """
    made = opened(tmp_path, text)
    assert outline(document_symbols(made.workspace, made.root / "main.crn")) == [
        "BLOCK provider acme: ",
        "MODULE mod: use ./mod",
        "VALUE password: ",
        "RESOURCE host: acme.net.Host",
        "  VALUE n: ",
        "  BLOCK route: ",
        "RESOURCE lans: for",
        "  RESOURCE acme.net.Lan: ",
        "BLOCK for (i, x): ",
        "  MODULE mod: ",
        "FUNCTION f: (a, b)",
        "  ARGUMENT a: Int",
        "  ARGUMENT b: ",
        "BLOCK moved: 'old' → 'host'",
        "BLOCK exports: ",
        "  OUTPUT id: String",
    ]


def test_search_puts_the_closest_names_first(tmp_path):
    text = "let resize = 1\nlet s_i_z_e = 1\nlet other = 1\nlet mod = use { source = './mod' }" + MODULE
    found = workspace_symbols(opened(tmp_path, text).workspace, "SIZE")
    assert [symbol.name for symbol in found] == ["size", "resize", "s_i_z_e"]


def test_folds():
    text = """\
        # one
        # two
        acme.net.Host {  # not part of a run
          lans = [{
            a = 1
          }]
          note = <<EOT
        { text
        EOT
          tags = { a = 1 }
        }
        /* a
           b */
        fn unclosed() {
          1
    """
    assert sorted(folds(Document(dedent(text)))) == [
        (0, 1, True), (2, 9, False), (3, 4, False), (6, 7, False), (11, 12, True), (13, 14, False),
    ]  # fmt: skip


def test_a_selection_grows_with_the_tree():
    text = 'let a = f("x${lan.id}", 1)\n'
    grown = [text[start:end] for start, end in selections(Document(text), text.index("id"))]
    assert grown == ["id", "lan.id", "${lan.id}", "x${lan.id}", '"x${lan.id}"', text[8:-1], text[:-1], text]


def signature(directory, text):
    made = opened(directory, text + "\nfn pad(text: String, width: Int = 2): String { text }\nlet words = split(' ')")
    if (found := signature_at(made.workspace, *made.cursor)) is None:
        return None
    start, end = found.parameters[found.active] if found.active < len(found.parameters) else (0, 0)
    return f"{found.label[:start]}«{found.label[start:end]}»{found.label[end:]}".removeprefix("«»")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("let a = pad($0", "pad(«text: String», width?: Int) -> String"),
        ("let a = pad('(,', $0", "pad(text: String, «width?: Int») -> String"),
        ("let a = pad(['a', $0'b'])", "pad(«text: String», width?: Int) -> String"),
        ("let a = pad(upper('a'), /* , */ 1$0)", "pad(text: String, «width?: Int») -> String"),
        ('acme.net.Host {\n  note = "${pad(env($0))}"\n}', "env(«name: String») -> String"),
        ("let a = 3 |> cidr_subnet('', $0)", "number: Int |> cidr_subnet(network: Ipv4Cidr, «bits: Int») -> Ipv4Cidr"),
        ("let a = 'x' |> pad($0)", "text: String |> pad() -> String"),
        ("let a = 1 |> pad('x'$0)", "width?: Int |> pad(«text: String») -> String"),
        ("let a = words($0'a')", "words(«String») -> list(String)"),
        ("let a = pad('x')$0", None),
        ("let a = nothing($0", None),
        ("exports { a: map($0String) = {} }", None),
        ("fn join2($0", None),
    ],
)
def test_signature(tmp_path, text, wanted):
    assert signature(tmp_path, text) == wanted


def test_each_built_in_shows_all_its_parameters(tmp_path):
    made = opened(tmp_path, "".join(f"let a_{name} = {name}()\n" for name in BUILTINS))
    ((path, text), *_) = made.texts.items()
    for name, builtin in BUILTINS.items():
        found = signature_at(made.workspace, path, text.index(f" {name}(") + len(name) + 2)
        assert found.label == name + builtin.signature
        assert [found.label[a:b].split(":")[0].rstrip("?") for a, b in found.parameters] == list(builtin.parameters)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("let a = 1 // c", "a:variable+ =:operator 1:number // c:comment"),
        ("let a = true", "a:variable+ =:operator"),
        ("provider aws { r = aws.Region.x }", "aws:type r:property =:operator aws.Region:type x:enumMember"),
        ("acme.net.Lan { mode = open }", "acme.net.Lan:type mode:property =:operator open:enumMember"),
        ("fn f(p: Int) { upper(p) }", "f:function+ p:parameter+ Int:type upper:function+ p:parameter"),
        ('if x { "#${lan.id}" }', 'x:enumMember "#:string ${:macro lan:variable id:property }:macro ":string'),
        ("mod { size = 1 }", "mod:namespace size:property =:operator 1:number"),
        ("type T(A) = list(A)", "T:type+ A:typeParameter+ =:operator list:type A:typeParameter"),
        ("let a = <<E\r\n/* x\r\n\r\nE", "a:variable+ =:operator <<E:string /* x:string E:string"),
        ("let w = wait lan {", "w:variable+ =:operator lan:variable"),
    ],
)  # fmt: skip
def test_colours(tmp_path, text, wanted):
    made = opened(
        tmp_path, f"{text}\n#- /b.crn\nlet lan = acme.net.Lan {{}}\nlet mod = use {{ source = 'mod' }}{MODULE}"
    )
    (chunk,) = made.workspace.document(made.root / "main.crn").chunks
    found = semantic_tokens(made.workspace.analysis(made.root), chunk)
    assert " ".join(f"{chunk.text[c.start : c.end]}:{c.token_type}{'+' * bool(c.modifier)}" for c in found) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "let stage = 'dev'\nlet name«: String» = \"app-${stage}\"«= 'app-dev'»",
        "let n: Int = 1 + 2«= 3»\nacme.net.Host { port = n«= 3»  tags = { a = upper('a')«= 'A'» } }",
        "let lan = acme.net.Lan { mode = open }\nlet same = lan\nexports { id«: acme.net.Lan.Id» = lan.id }",
        "for (i«: Int», x«: String») in ['a', 'b'] { acme.net.Host { port = i  note = x } }",
        "fn f(a) { let b = a  b }",
        "let a = 'hun'\nlet p«: Secret(String)» = secret(\"${a}ter2\")\nlet q«: Secret(String)» = p",
        "let a = 'hunter2'\nacme.net.Host { tags = secret({ key = a }) }",
        "let a = 'hunter2'\nlet b: Secret(String) = a",
        "let a = 1\nlet b = a +",
    ],
)
def test_inlays(tmp_path, text):
    made = opened(tmp_path, "".join(text.replace("»", "«").split("«")[::2]))
    ((path, shown), *_) = made.texts.items()
    for inlay in reversed(inlay_hints(made.workspace, path, 0, len(shown))):
        shown = f"{shown[: inlay.offset]}«{inlay.label}»{shown[inlay.offset :]}"
    assert shown.strip() == text


@pytest.mark.parametrize(
    ("text", "word", "said"),
    [
        ("l$0et a = 1", "let", "Names a value"),
        ("let a = re$0ad acme.net.Peers {}", "read", "exists already"),
        ("let a = u$0se { source = 'x' }", "use", "as a module"),
        ("$0provider acme {}", "provider", "Configures a provider"),
        ("back$0end local {}", "backend", "where the state is kept"),
        ("argu$0ments { a: Int }", "arguments", "callers pass"),
        ("attri$0butes { a = 1 }", "attributes", "callers can read"),
        ("imp$0ort { to = acme.net.Lan 'a'  id = 'x' }", "import", "existing resource"),
        ("let a = [if true { 1 } el$0se { 2 }]", "else", "Int = 1"),
        ("provider aws { region = aws.Reg$0ion.eu_west_1 }", "aws.Region.eu_west_1", "Europe (Ireland)"),
        ("provider awscc { region = 'us-e$0ast-2' }", "'us-east-2'", "`aws.Region.us_east_2` in Carina, `us-east-2`"),
        ("backend s3 { region = aws.Region.ap_north$0east_1 }", "aws.Region.ap_northeast_1", "Asia Pacific (Tokyo)"),
    ],
)
def test_hover_on_keywords_and_regions(tmp_path, text, word, said):
    made = opened(tmp_path, text)
    found = hover(made.workspace, *made.cursor)
    assert made.texts[made.cursor[0]][found.start : found.end] == word
    assert said in found.plain


def test_every_region_has_a_name():
    assert all(map(regions.region, REGIONS))
