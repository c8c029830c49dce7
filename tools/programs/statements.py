"""Random statements of one directory."""

from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from tools.programs.expressions import SECRET_TEXT, Expressions
from tools.programs.scopes import Function, Scope, Sort, Term, terms_of

_LAN = {"cidr": Sort.CIDR, "note": Sort.TEXT, "tags": Sort.TABLE}
_HOST = {
    "lan": Sort.LAN_ID,
    "lans": Sort.LAN_IDS,
    "slug": Sort.SLUG,
    "note": Sort.TEXT,
    "notes": Sort.TEXTS,
    "size": Sort.NUMBER,
    "public": Sort.FLAG,
    "password": Sort.SECRET,
}


@dataclass
class Interface:
    """What other directories see of a module or an upstream."""

    source: str
    arguments: dict[str, Sort] = field(default_factory=dict)
    optional: set[str] = field(default_factory=set)
    takes_lan: bool = False
    """Whether it has the argument `network`, which is a resource."""
    outputs: dict[str, Sort] = field(default_factory=dict)


class _Declaration(NamedTuple):
    """The text of a resource or a module call, and the attributes that can be read from it."""

    text: str
    outputs: dict[str, Sort]


class Directory:
    """The statements of a module or a root so far. Each method adds one, which may use all those before it."""

    def __init__(self, random: Random, source: str) -> None:
        self.interface = Interface(source)
        self.statements: list[str] = []
        self._random = random
        self._scope = Scope()
        self._numbers = Counter[str]()
        self._imports: dict[str, Interface] = {}
        self._lans: list[str] = []
        self._values: list[str] = []
        self._stored_lists: list[str] = []
        self._made_up_names: set[str] = set()

    def add_any(self) -> None:
        forms = [self.add_value, self.add_function, self.add_closure, self.add_wait, self.add_conditional]
        self._random.choice([*forms, self.add_value, *[self.add_declaration, self.add_loop] * 2])()

    # Interfaces

    def add_arguments(self, count: int) -> None:
        lines = ["name: String"]
        self._scope = self._scope.bind("name", Sort.TEXT)
        for sort in self._random.sample(list(Sort), count):
            name = self._fresh("arg")
            line = f"{name}: {sort.annotation}"
            if sort is Sort.NUMBER:
                line += f" {{\nvalidation {{\ncondition = {name} < 10\nerror_message = 'small'\n}}\n}}"
                self.statements.append(f"require {name} >= 0 && length(name) > 0, 'natural'")
            elif self._random.random() < 0.3:
                line += f" = {self._expressions().literal(sort)}"
                self.interface.optional.add(name)
            lines.append(line)
            self.interface.arguments[name] = sort
            self._scope = self._scope.bind(name, sort)
        if self._random.random() < 0.5:
            lines += ["network: acme.net.Lan", 'title: String = "${name}-title"']
            self.interface.takes_lan = True
            self._scope = self._scope.bind("title", Sort.TEXT).with_terms(
                Term("network", ".id", Sort.LAN_ID), Term("network", ".label", Sort.SLUG)
            )
        self.statements.append(_block("arguments", lines))

    def add_attributes(self, count: int) -> None:
        lines = []
        for sort in self._random.sample(list(Sort), count):
            name = self._fresh("out")
            annotation = f": {sort.annotation}" if self._random.random() < 0.6 else ""
            lines.append(f"{name}{annotation} = {self._expressions().of(sort)}")
            self.interface.outputs[name] = sort
        self.statements.append(_block("attributes", lines))

    def add_exports(self) -> None:
        """Export plain references only, since Carina plans an export that is computed from one as changed for ever."""
        lan, lines = self._random.choice(self._lans), []
        exports = {
            Sort.LAN_ID: f"{lan}.id",
            Sort.SLUG: f"{lan}.label",
            Sort.TEXTS: self._random.choice([f"{lan}.aliases", f"['first', {lan}.id]"]),
            Sort.RECORD: f"{{ lan = {lan}.id, slug = {lan}.label }}",
            Sort.CIDR: self._expressions(Scope()).of(Sort.CIDR),
        }
        for sort in self._random.sample(list(exports), 3):
            name = self._fresh("out")
            lines.append(f"{name}: {sort.annotation} = {exports[sort]}")
            self.interface.outputs[name] = sort
        self.statements.append(_block("exports", lines))

    def add_import(self, module: Interface) -> None:
        """Import a module, and call it."""
        name = self._fresh("mod")
        self.statements.append(f"let {name} = use {{ source = {self._source(module)} }}")
        self._imports[name] = module
        self._bind(self._fresh("call"), self._module_call(name, self._scope, self._key()))

    def add_upstream(self, upstream: Interface) -> None:
        name = self._fresh("up")
        self._bind(name, _Declaration(f"upstream_state {{ source = '{upstream.source}' }}", upstream.outputs))
        self._stored_lists += [f"{name}.{key}" for key, sort in upstream.outputs.items() if sort is Sort.TEXTS]

    def _source(self, module: Interface) -> str:
        if self._random.random() < 0.6:
            return f"'{module.source}'"
        name, (parent, _, last) = self._fresh("base"), module.source.rpartition("/")
        self.statements.append(f"let {name} = '{parent}'")
        return f'"${{{name}}}/{last}"'

    # Values

    def add_value(self) -> None:
        name, sort = self._fresh("val"), self._random.choice(list(Sort))
        annotation = ""
        if self._random.random() < 0.2:
            alias = self._fresh("Alias")
            self.statements.append(f"type {alias} = {sort.annotation}")
            annotation = f": {alias}"
        self.statements.append(f"let {name}{annotation} = {self._expressions().of(sort)}")
        self._scope = self._scope.bind(name, sort)
        self._values.append(name)

    def add_external_value(self) -> None:
        """Add a value that depends on `env`. Nothing uses it, since no apply could make it known."""
        text = "env('NAME')"
        flag = f"lookup({{ on = true }}, {text}, false)"
        scope = self._scope.with_terms(Term(text, "", Sort.TEXT), Term(flag, "", Sort.FLAG))
        name = self._fresh("edit")
        self.statements.append(f"let {name} = {self._expressions(scope).closure()}")
        value = self._expressions(replace(scope, closures=(name,))).of(self._random.choice([*Sort, Sort.TEXT]))
        self.statements.append(f"let {self._fresh('val')} = {value}")

    def add_closure(self) -> None:
        name = self._fresh("edit")
        self.statements.append(f"let {name} = {self._expressions().closure()}")
        self._scope = replace(self._scope, closures=(*self._scope.closures, name))

    def add_function(self) -> None:
        result = self._random.choice([*Sort, Sort.TEXT, Sort.TEXT, Sort.SLUG, Sort.SLUG])
        takes_closure = result is Sort.TEXT and self._random.random() < 0.6
        function = Function(self._fresh("fun"), (self._random.choice(list(Sort)), result), result, takes_closure)
        scope, parameters = Scope(functions=self._scope.functions), []
        if takes_closure:
            scope, parameters = replace(scope, closures=("step",)), ["step: fn(String) -> String"]
        for number, sort in enumerate(function.parameters):
            scope = scope.bind(f"p{number}", sort)
            parameters.append(f"p{number}: {sort.annotation}" if self._random.random() < 0.7 else f"p{number}")
        scope, lines = self._locals(scope)
        annotation = f": {result.annotation}" if self._random.random() < 0.6 else ""
        # A result that starts with a bracket would continue the `let` above it.
        lines += [f"let result = {self._expressions(scope).of(result)}", "result"]
        self.statements.append(_block(f"fn {function.name}({', '.join(parameters)}){annotation}", lines))
        self._scope = replace(self._scope, functions=(*self._scope.functions, function))

    def _locals(self, scope: Scope) -> tuple[Scope, list[str]]:
        if self._random.random() < 0.7:
            return scope, []
        name, sort = self._local_name(), self._random.choice(list(Sort))
        return scope.bind(name, sort), [f"let {name} = {self._expressions(scope).of(sort)}"]

    def _local_name(self) -> str:
        """A new name, or now and then one that hides a top-level value."""
        if self._values and self._random.random() < 0.2:
            return self._random.choice(self._values)
        return self._fresh("loc")

    # Declarations

    def add_lan(self) -> None:
        name = self._fresh("lan")
        self._bind(name, self._lan(self._scope, self._key()))
        self._lans.append(name)
        self._stored_lists.append(f"{name}.aliases")

    def add_declaration(self) -> None:
        declaration = self._declaration(self._scope, self._key())
        if self._random.random() < 0.3:
            self.statements.append(declaration.text)
        else:
            self._bind(self._fresh("res"), declaration)

    def add_wait(self) -> None:
        lan = self._random.choice(self._lans)
        text = _block(f"wait {lan}", [f"until = {lan}.status == 'UP'"])
        self._bind(self._fresh("ready"), _Declaration(text, {"id": Sort.LAN_ID, "label": Sort.SLUG}))

    def add_conditional(self) -> None:
        head = f"if ({self._expressions().of(Sort.FLAG)})"
        if self._random.random() < 0.5:
            text = _block(head, [self._declaration(self._scope, self._key()).text])
            self.statements.append(text if self._leaves_unbound("_if") else f"let {self._fresh('maybe')} = {text}")
            return
        first, second = (self._lan(self._scope, self._key()) for _ in range(2))
        text = f"{_block(head, [first.text])} {_block('else', [second.text])}"
        self._bind(self._fresh("either"), _Declaration(text, {"id": Sort.LAN_ID}))

    def add_loop(self) -> None:
        first, second = self._fresh("each"), self._local_name()
        form = self._random.choice(["keys", "indexed", "table", "stored"])
        if form == "stored":
            iterable, step = self._random.choice(self._stored_lists), None
            variables, scope = f"({first}, {second})", self._scope.bind(second, Sort.TEXT)
        elif form == "table":
            iterable, step = self._iterable(Sort.TABLE), "['a']"
            variables, scope = f"{first}, {second}", self._scope.bind(first, Sort.TEXT).bind(second, Sort.TEXT)
        elif form == "indexed":
            iterable, step = self._iterable(Sort.KEYS), "[0]"
            variables, scope = f"({first}, {second})", self._scope.bind(first, Sort.NUMBER).bind(second, Sort.SLUG)
        else:
            iterable, step = self._iterable(Sort.KEYS), "['a']"
            variables, scope = first, self._scope.bind(first, Sort.SLUG)
        scope, lines = self._locals(scope)
        # A loop that waits for the state cannot call a module.
        body = (self._declaration if step else self._host)(scope, f'"{self._fresh("key")}-${{{first}}}"')
        text = _block(f"for {variables} in {iterable}", [*lines, body.text])
        if self._leaves_unbound("_for" if iterable.startswith("(") else iterable.rpartition(".")[2]):
            self.statements.append(text)
        else:
            name = self._fresh("many")
            self._bind(name, _Declaration(text, body.outputs if step else {}), step or "")
            if form in ("keys", "indexed") and "id" in body.outputs:
                sort = Sort.LAN_IDS if body.outputs["id"] is Sort.LAN_ID else Sort.TEXTS
                self._scope = self._scope.with_terms(Term(f"map('.id', {name})", "", sort))

    def _leaves_unbound(self, made_up_name: str) -> bool:
        """Whether to write a `for` or `if` without `let`. Carina makes up a name for it, which two may not share."""
        if made_up_name in self._made_up_names or self._random.random() < 0.5:
            return False
        self._made_up_names.add(made_up_name)
        return True

    def _iterable(self, sort: Sort) -> str:
        text = Expressions(self._random, replace(self._scope, functions=()), depth=1).of(sort)
        return text if text.replace(".", "_").isidentifier() else f"({text})"

    def _declaration(self, scope: Scope, key: str) -> _Declaration:
        if self._imports and self._random.random() < 0.3:
            return self._module_call(self._random.choice(list(self._imports)), scope, key)
        return self._random.choice([self._lan, self._host, self._host])(scope, key)

    def _lan(self, scope: Scope, key: str) -> _Declaration:
        lines, written = self._attributes(scope, key, _LAN, 2)
        lines += self._random.choice([[], ["mode = open"], ["mode = acme.net.Mode.shut"]])
        return _Declaration(_block("acme.net.Lan", lines), written | {"id": Sort.LAN_ID, "label": Sort.SLUG})

    def _host(self, scope: Scope, key: str) -> _Declaration:
        lines, written = self._attributes(scope, key, _HOST, 4)
        written.pop("public", None)
        written.pop("size", None)
        of = self._expressions(scope).of
        extras = [
            f"route {{ via = {of(Sort.LAN_ID)} }}",
            f"routes = [{{ via = {of(Sort.LAN_ID)}, metric = {of(Sort.NUMBER)} }}]",
            f"tags = {{ a = {of(Sort.SECRET)}, b = {of(Sort.TEXT)} }}",
            f"tags = secret({{ {SECRET_TEXT} = {of(Sort.SECRET)} }})",
            f"tags = {{ a = <<-END\nfirst\n${{{self._random.choice(self._lans)}.id}}\nEND\n}}",
            "directives { provider = spare }",
            f"directives {{ depends_on = [{self._random.choice(self._lans)}] }}",
        ]
        lines.insert(1, self._random.choice(extras))  # Before the locals, which may hide a name that it uses.
        return _Declaration(_block("acme.net.Host", lines), written | {"id": Sort.TEXT})

    def _attributes(
        self, scope: Scope, key: str, table: dict[str, Sort], count: int
    ) -> tuple[list[str], dict[str, Sort]]:
        written = {name: table[name] for name in self._random.sample(list(table), count)}
        scope, lines = self._locals(scope)
        lines += [f"{name} = {self._expressions(scope).of(sort)}" for name, sort in written.items()]
        written.pop("tags", None)
        return [f"key = {key}", *lines], written

    def _module_call(self, name: str, scope: Scope, key: str) -> _Declaration:
        module, lines = self._imports[name], [f"name = {key}"]
        if module.takes_lan:
            lines.append(f"network = {self._random.choice(self._lans)}")
        for argument, sort in module.arguments.items():
            if argument not in module.optional or self._random.random() < 0.5:
                lines.append(f"{argument} = {self._expressions(scope).of(sort)}")
        return _Declaration(_block(name, lines), module.outputs)

    # Helpers

    def _bind(self, name: str, declaration: _Declaration, step: str = "") -> None:
        self.statements.append(f"let {name} = {declaration.text}")
        terms: list[Term] = []
        for output, sort in declaration.outputs.items():
            terms += terms_of(name, f"{step}.{output}", sort)
        self._scope = self._scope.with_terms(*terms)

    def _expressions(self, scope: Scope | None = None) -> Expressions:
        return Expressions(self._random, scope or self._scope)

    def _key(self) -> str:
        """A create-only value of its own, which keeps declarations without `let` apart."""
        return f"'{self._fresh('key')}'"

    def _fresh(self, stem: str) -> str:
        self._numbers[stem] += 1
        return f"{stem}{self._numbers[stem]}"


def _block(head: str, lines: list[str]) -> str:
    body = "\n".join(lines).replace("\n", "\n ")
    return f"{head} {{\n {body}\n}}"
