import pytest

from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.inlay_hints import inlay_hints
from carina_analysis.ide.navigation.ranges import folds, selections
from carina_analysis.ide.navigation.references import definitions, highlights, links, references
from carina_analysis.ide.navigation.symbols import document_symbols
from carina_analysis.ide.semantic_tokens import semantic_tokens
from tests.ide.marks import marked, marks, opened, renamed

REFERENCES = {
    "every use of a resource": """
        let «l$0an» = acme.net.Lan { cidr = '10.0.0.0/16' }
        #- /uses.crn
        acme.net.Host {
          lan = «lan».id  # lan
          note = "lan ${«lan».label} ${«lan»['label']}"
          tags = { lan = 'lan' }
          directives { depends_on = [«lan», «lan»]  ignore_changes = [lan] }
        }
        let dead = if false { «lan».id } else { 'x' ?? «lan».id }
        let ready = wait «lan» { until = «lan».status == lan }
        for x in [] { acme.net.Host { lan = «lan».id } }
        for lan in ['a'] { acme.net.Host { note = lan } }
        fn sealed() { lan }
        """,
    "text that the checker skips": """
        let «si$0ze» = 1
        require size > 0, 'a condition sees only arguments'
        let misplaced = [acme.net.Host { port = «size» }, acme.net.Host { let size = 2  port = size }]
        acme.net.Host { directives { } directives { force_delete = «size» } }
        """,
    "a provider instance": """
        provider acme {}
        let «east» = provider acme {}
        acme.net.Lan { directives { provider = «ea$0st» } }
        """,
    "a local, and not those that shadow it": """
        let n = 0
        acme.net.Host {
          let «n» = n
          port = «n$0»
          route { let n = «n» + 1  metric = n }
          route { metric = «n» }
        }
        """,
    "a loop variable that is a subscript": """
        let mod = use { source = './mod' }
        let m = mod {}
        for «k$0» in ['out'] { acme.net.Host { note = m[«k»] } }
        #- /mod/main.crn
        attributes { out = 'x' }
        """,
    "a binding that hides an enum value": """
        let «op$0en» = acme.net.Lan {}
        acme.net.Lan { mode = open  note = «open».label }
        """,
    "a parameter": """
        let text = 'other'
        fn twice(«text»: String) { "${«te$0xt»}${«text»}" }
        """,
    "a function, and not the binding of its name": """
        fn «twi$0ce»(text) { text }
        let twice = «twice»('a')
        let piped = twice |> «twice»()
        fn outer() { «twice»('b') }
        """,
    "a function value": """
        let «dashed» = join('-')
        let both = «dashed» >> split('-')
        let name = ['a'] |> «das$0hed»()
        """,
    "a type alias": """
        type «Port» = Int(min = 1)
        type Ports(Port) = list(Port)
        exports { ports: list(«Po$0rt») = [1] }
        """,
    "a type parameter": "type Pair(«A», B) = struct { A: «A$0», b: B }",
    "a module's alias": """
        let «mod» = use { source = './mod' }
        let m = «mo$0d» {}
        «mod» {}
        #- /mod/main.crn
        attributes { mod = 1 }
        """,
    "an argument, in the module and all its callers": """
        let mod = use { source = './mod' }
        let port = 1
        mod { «po$0rt» = port }
        mod { «port» = 1  «port» = 2 }
        #- /other/main.crn
        let again = use { source = '../mod' }
        if false { again { «port» = 2 } }
        #- /mod/main.crn
        arguments {
          «port»: Int { validation { condition = «port» > 0  error_message = 'port' } }
          next: Int = «port»
        }
        require «port» < 9, 'port'
        acme.net.Host { port = «port» }
        attributes { port = «port» }
        """,
    "an output, however the instance is reached": """
        let mod = use { source = './mod' }
        let one = mod {}
        let many = for k, _ in ({ a = 1 }) { mod {} }
        let never = if false { mod {} }
        let up = upstream_state { source = './up' }
        let later = for (i, _) in up.names { mod {} }
        let all = [one.«out», one['«out»'], many['a'].«out», never.«out» ?? '', later[0].«out», { out = 1 }]
        let mapped = many |> map('.«out»')
        for _, m in many { acme.net.Host { note = m.«out» } }
        for (_, m) in later { acme.net.Host { note = m.«out» } }
        #- /mod/main.crn
        let out = 'x'
        attributes { «o$0ut» = out }
        #- /up/main.crn
        exports { names = ['a']  out = 1 }
        """,
    "an export, in all consumers": """
        exports { «range» = 'x' }
        #- /a/main.crn
        let up = upstream_state { source = '..' }
        let r = up.«ran$0ge»
        #- /b/main.crn
        let base = upstream_state { source = '../' }
        let range = "${base.«range»}"
        """,
    "half-typed text": """
        let «lan» = acme.net.Lan { cidr = '10.0.0.0/16' }
        let a = «l$0an».
        acme.net.Host {
          lan = «lan».id
          note =
        let b = [«lan».id,
        """,
}


@pytest.mark.parametrize("text", REFERENCES.values(), ids=REFERENCES)
def test_references(tmp_path, text):
    made = opened(tmp_path, text)
    found = references(made.workspace, *made.cursor)
    assert marked(made, [mark.location for mark in found]) == marks(text)
    assert definitions(made.workspace, *made.cursor) == [mark.location for mark in found if mark.declares]
    assert highlights(made.workspace, *made.cursor) == [mark for mark in found if mark.location.path == made.cursor[0]]


@pytest.mark.parametrize("text", REFERENCES.values(), ids=REFERENCES)
def test_a_rename_changes_just_the_references(tmp_path, text):
    made = opened(tmp_path / "before", text)
    pieces = text.replace("»", "«").split("«")
    pieces[1::2] = ["Fresh"] * len(pieces[1::2])
    wanted = opened(tmp_path / "after", "".join(pieces))
    texts = {path.relative_to(made.root).as_posix(): old for path, old in made.texts.items()} | renamed(made, "Fresh")
    assert texts == {path.relative_to(wanted.root).as_posix(): new for path, new in wanted.texts.items()}


MODULE = """
#- /mod/a.crn
let inner = 1
#- /mod/interface.crn
arguments { size: Int = 1 }
"""


@pytest.mark.parametrize(
    "text",
    [
        "let «lan» = acme.net.Lan {}\nimport { to = acme.net.Lan 'l$0an'  id = 'lan-1' }",
        "let «lans» = for k, _ in ({ a = 1 }) { acme.net.Lan {} }\n"
        "moved { from = acme.net.Lan 'x'  to = acme.net.Lan 'la$0ns.a' }",
        "let «mod» = use { source = './mod' }\nmo$0d {}" + MODULE,
        "let a = tc$0p",
        "let a = jo$0in('', [])",
        "let a = 'a$0'",
        "let mod = use { source = './mod' }\nlet m = mod {}\nlet a = m.noth$0ing" + MODULE,
    ],
)
def test_definition(tmp_path, text):
    made = opened(tmp_path, text)
    assert marked(made, definitions(made.workspace, *made.cursor)) == marks(text)


@pytest.mark.parametrize("line", ["let mo$0d = use { source = './mod' }", "let mod = use { source = './m$0od' }"])
def test_an_import_leads_to_the_interface_of_its_module(tmp_path, line):
    made = opened(tmp_path, line + MODULE)
    assert [found.path for found in definitions(made.workspace, *made.cursor)] == [made.root / "mod/interface.crn"]


def test_links(tmp_path):
    text = f"""
let mod = use {{ source = «'./mod'» }}
let up = upstream_state {{ source = «'./up'» }}
let gone = use {{ source = './gone' }}
#- /up/a.crn
let a = 1
#- /up/exports.crn
exports {{ a = a }}{MODULE}"""
    made = opened(tmp_path, text)
    found = links(made.workspace, made.root / "main.crn")
    assert marked(made, [link.location for link in found]) == marks(text)
    assert [link.file for link in found] == [made.root / "mod/interface.crn", made.root / "up/exports.crn"]


def test_references_check_only_the_statements_that_spell_the_name(tmp_path):
    others = "".join(f"let lan_{n} = base + {n}\n" for n in range(50))
    made = opened(tmp_path, f"let l$0an = 1\nlet use_it = lan\nlet base = 1\n{others}")
    made.type("main.crn", "base = 1", "base = 2")
    (analysis,) = made.workspace.views(made.root)
    before = analysis.checks
    assert len(references(made.workspace, *made.cursor)) == 2
    assert analysis.checks == before


@pytest.mark.parametrize(
    "text",
    [
        "type Tree = struct { children: list(Tr$0ee) }\nexports { t: Tree = { children = [] } }",
        "arguments { n: Int }\nlet b = use { source = './b' }\n$0b { n = n }\n"
        "#- /b/main.crn\narguments { n: Int }\nlet a = use { source = '..' }\na { n = n }",
        "let a = b\nlet b = $0a",
        "fn f(n) { $0f(n) }",
        "let a = 1\nlet deep = " + "[" * 190 + "$0a" + "]" * 190,
        "let $0a = 1\nlet deeper = " + "[" * 5000 + "1" + "]" * 5000,
    ],
    ids=["recursive type", "cyclic modules", "cyclic bindings", "recursive function", "deep", "too deep"],
)
def test_cycles_and_deep_nesting_get_answers(tmp_path, text):
    made = opened(tmp_path, text)
    workspace, (path, offset) = made.workspace, made.cursor
    document = workspace.document(path)
    assert len(definitions(workspace, path, offset)) == 1
    assert references(workspace, path, offset)
    assert document_symbols(workspace, path)
    assert selections(document, offset)
    assert folds(document) == []
    assert semantic_tokens(workspace.analysis(path.parent), document.chunk_at(offset))
    hover(workspace, path, offset), inlay_hints(workspace, path, 0, len(document.text))
