"""The one walk that builds a unit's scopes and resolves each name in it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias, TypeVar, assert_never, cast

from carina_analysis.semantics.model.blocks import DIRECTIVES_KEY
from carina_analysis.semantics.model.scopes import Certainty, Local, NameUse, Role, Scope, ScopeKind, Scopes
from carina_analysis.syntax import tree
from carina_analysis.syntax.reuse import MANY_ENTRIES

UnitNode: TypeAlias = tree.Statement | tree.Parameter | tree.Output
_Entry = TypeVar("_Entry", bound=tree.Node)
_ENCLOSURES = (ScopeKind.FUNCTION, ScopeKind.VALIDATION, ScopeKind.REQUIRE)


def resolve_names(node: UnitNode, earlier: Scopes | None = None) -> Scopes:
    """The scopes of a statement, or of one entry of an `arguments`, `attributes` or `exports` block.

    `earlier` are those of the statement before an edit, which may share the nodes of entries with it.
    """
    resolver = _Resolver(node, earlier.of_entries if earlier else {})
    resolver.statement(node)
    return resolver.scopes


class _Resolver:
    def __init__(self, node: tree.Node, earlier: Mapping[tree.Node, Scopes | None]) -> None:
        self._earlier = earlier
        self.scopes = Scopes.empty(node)
        self._scope = self.scopes.all[0]
        self._visible: dict[str, tree.Name] = {}
        self._most_certain = Certainty.CERTAIN

    def statement(self, node: UnitNode) -> None:
        match node:
            case tree.Let() | tree.Output():
                self._type(node.annotation)
                self._expression(node.value)
            case tree.Resource() | tree.ModuleCall() | tree.For() | tree.If() | tree.Provider():
                self._expression(node)
            case tree.Backend() | tree.StateBlock():
                self._body(node.body)
            case tree.Function():
                self._function(node)
            case tree.Parameter():
                self._argument(node)
            case tree.Require():
                with self._inside(ScopeKind.REQUIRE, node):
                    self._expressions((node.condition, node.message))
            case tree.Alias():
                with self._inside(ScopeKind.ALIAS, node, node.parameters, node.type.start):
                    self._type(node.type)
            case tree.Arguments() | tree.Outputs() | tree.Junk():
                pass  # The entries of a block are units of their own.
            case _:
                assert_never(node)

    def _expression(self, node: tree.Expression) -> None:
        match node:
            case tree.String():
                for part in node.parts:
                    if isinstance(part, tree.Hole) and part.value:
                        self._expression(part.value)
            case tree.Dotted():
                self._use(node.segments[0], Role.VALUE)
            case tree.Name():
                self._use(node, Role.VALUE, Certainty.BARE)
            case tree.Int() | tree.Bool() | tree.Float() | tree.Duration() | tree.Missing():
                pass
            case tree.Body():
                self._body(node)
            case tree.Resource():
                self._body(node.body, of_resource=True)
            case tree.List():
                self._list(node)
            case tree.Call():
                self._use(node.callee, Role.CALLEE)
                self._expressions(node.arguments)
            case tree.Pipe():
                self._expressions((node.value, node.call))
            case tree.Field():
                self._expression(node.target)
            case tree.Index():
                if isinstance(node.target, tree.Name):
                    self.scopes.subscripts.append(node)
                self._expressions((node.target, node.index))
            case tree.Group():
                self._expression(node.inner)
            case tree.Not():
                self._expression(node.operand)
            case tree.Binary():
                self._expression(node.left)
                with self._at_most(Certainty.CONDITIONAL if node.operator == "??" else Certainty.CERTAIN):
                    self._expression(node.right)
            case tree.Cast():
                self._expression(node.value)
                self._type(node.type)
            case tree.If():
                self._expression(node.condition)
                with self._at_most(Certainty.CONDITIONAL):
                    self._branch(node.then)
                    self._branch(node.otherwise)
            case tree.For():
                self._expression(node.iterable)
                with self._inside(ScopeKind.LOOP, node.body, node.variables), self._at_most(Certainty.CONDITIONAL):
                    self._branch(node.body)
            case tree.ModuleCall():
                self._use(node.module, Role.VALUE, Certainty.BARE)
                self._body(node.body)
            case tree.Use() | tree.Upstream() | tree.Provider():
                self._body(node.body)
            case tree.Wait():
                self._wait(node)
            case tree.Address():
                self.scopes.addresses.append(node)
                self._expression(node.name)
            case _:
                assert_never(node)

    def _expressions(self, nodes: Iterable[tree.Expression | None]) -> None:
        for node in nodes:
            if node:
                self._expression(node)

    def _type(self, node: tree.TypeExpression | None) -> None:
        match node:
            case None | tree.Missing():
                pass
            case tree.NamedType():
                if isinstance(node.name, tree.Name):
                    self._use(node.name, Role.TYPE)
                self._types(node.arguments)
            case tree.StructType():
                self._types(field.type for field in node.fields)
            case tree.LiteralType():
                self._expression(node.value)
            case tree.UnionType():
                self._types(node.members)
            case tree.FunctionType():
                self._types((*node.parameters, node.result))
            case tree.GroupType():
                self._type(node.inner)
            case _:
                assert_never(node)

    def _types(self, nodes: Iterable[tree.TypeExpression | None]) -> None:
        for node in nodes:
            self._type(node)

    def _list(self, node: tree.List) -> None:
        if node.items and isinstance(node.items[0], tree.Body):
            self.scopes.lists_of_maps.append(node)
        if self._can_reuse(node.items):
            self._reusing(node.items, _Resolver._expression)
        else:
            self._expressions(node.items)

    def _body(self, body: tree.Body, of_resource: bool = False) -> None:
        with self._inside(ScopeKind.BLOCK, body):
            if not of_resource and self._can_reuse(body.entries):
                self._reusing(cast(tuple[tree.Attribute | tree.Block, ...], body.entries), _Resolver._entry)
                return
            for entry in body.entries:
                if isinstance(entry, tree.Let):
                    self._let(entry)
                elif of_resource and isinstance(entry, tree.Block) and entry.key.text == DIRECTIVES_KEY:
                    self._directives(entry.body)
                else:
                    self._entry(entry)

    def _entry(self, entry: tree.Attribute | tree.Block) -> None:
        if isinstance(entry, tree.Block):
            self._body(entry.body)
            return
        if entry.key.text == "tags" and isinstance(entry.value, tree.Body):
            self.scopes.tags.append(entry.value)
        self._expression(entry.value)

    def _can_reuse(self, entries: Sequence[tree.Node]) -> bool:
        """Whether there are many entries, and nothing around or among them bears on their names."""
        if len(entries) < MANY_ENTRIES or self._visible or self._scope.enclosure in _ENCLOSURES:
            return False
        return self._most_certain is Certainty.CERTAIN and tree.Let not in map(type, entries)

    def _reusing(self, entries: Iterable[_Entry], resolve: "Callable[[_Resolver, _Entry], None]") -> None:
        """Resolve each entry of a large body or list by itself, or take it as it was."""
        earlier, kept = self._earlier, self.scopes.of_entries
        for entry in entries:
            if entry in earlier:
                scopes = kept[entry] = earlier[entry]
            else:
                resolve(inner := _Resolver(entry, {}), entry)
                scopes = inner.scopes if inner.scopes.says_anything() else None
                # A local holds the offset from which it is visible, which an edit would move.
                if not inner.scopes.declarations():
                    kept[entry] = scopes
            if scopes:
                self.scopes.include(scopes)

    def _branch(self, branch: tree.Branch | None) -> None:
        if branch:
            with self._inside(ScopeKind.BLOCK, branch):
                for let in branch.lets:
                    self._let(let)
                self._expression(branch.result)

    def _let(self, let: tree.Let) -> None:
        self._type(let.annotation)
        self._expression(let.value)
        self._declare(let.name, let.end)

    def _function(self, node: tree.Function) -> None:
        """The defaults stand before the body, so they do not see the parameters."""
        with self._inside(ScopeKind.FUNCTION, node):
            self._types([*(parameter.annotation for parameter in node.parameters), node.result])
            self._expressions(parameter.default for parameter in node.parameters)
            for parameter in node.parameters:
                self._declare(parameter.name, node.body.start)
            self._branch(node.body)

    def _argument(self, node: tree.Parameter) -> None:
        """To its own validations, a module's argument is a local."""
        self._type(node.annotation)
        self._expressions([node.default])
        if node.body is None:
            return
        for entry in node.body.entries:
            if isinstance(entry, tree.Block):
                with self._inside(ScopeKind.VALIDATION, entry, [node.name]):
                    self._body(entry.body)
            else:
                self._expression(entry.value)

    def _directives(self, body: tree.Body) -> None:
        with self._inside(ScopeKind.BLOCK, body):
            for entry in body.entries:
                match entry:
                    case tree.Let():
                        self._let(entry)
                    case tree.Block():
                        self._body(entry.body)
                    case tree.Attribute(key=tree.Key(text="ignore_changes")):
                        pass  # Its names are the resource's own attributes.
                    case tree.Attribute(key=tree.Key(text="provider")):
                        with self._at_most(Certainty.NAMED_ONLY):
                            self._expression(entry.value)
                    case tree.Attribute():
                        self._dependencies(entry.value)

    def _dependencies(self, value: tree.Expression) -> None:
        """A bare name in the list of a `depends_on` is never an enum word."""
        if not isinstance(value, tree.List):
            self._expression(value)
            return
        for item in value.items:
            if isinstance(item, tree.Name):
                self._use(item, Role.VALUE)
            else:
                self._expression(item)

    def _wait(self, node: tree.Wait) -> None:
        """In `until`, only the head of the left side is a reference. A name on the right is enum text."""
        self._use(node.target, Role.VALUE)
        for entry in node.body.entries:
            if not isinstance(entry, tree.Attribute):
                continue
            if entry.key.text != "until":
                self._expression(entry.value)
                continue
            condition = entry.value
            while isinstance(condition, tree.Group):
                condition = condition.inner
            with self._at_most(Certainty.NAMED_ONLY):
                self._expression(condition.left if isinstance(condition, tree.Binary) else condition)

    def _use(self, name: tree.Name, role: Role, certainty: Certainty = Certainty.CERTAIN) -> None:
        # Types and values have separate namespaces, and the only local types are the parameters of an alias.
        is_same_namespace = (role is Role.TYPE) == (self._scope.kind is ScopeKind.ALIAS)
        local = self._visible.get(name.text) if is_same_namespace else None
        self.scopes.uses[name] = NameUse(role, self._scope, local, min(certainty, self._most_certain))

    def _declare(self, name: tree.Name, visible_from: int) -> None:
        if not self._scope.locals:
            self._visible = dict(self._visible)  # The enclosing scope gets its own table back.
        self._scope.locals.append(Local(name, visible_from))
        self._visible[name.text] = name

    @contextmanager
    def _inside(
        self, kind: ScopeKind, node: tree.Node, names: Iterable[tree.Name] = (), visible_from: int = 0
    ) -> Iterator[None]:
        outer, visible = self._scope, self._visible
        self._scope = Scope(kind, node, outer, [], kind if kind in _ENCLOSURES else outer.enclosure)
        self.scopes.all.append(self._scope)
        for name in names:
            self._declare(name, visible_from)
        yield
        self._scope, self._visible = outer, visible

    @contextmanager
    def _at_most(self, certainty: Certainty) -> Iterator[None]:
        outer, self._most_certain = self._most_certain, min(certainty, self._most_certain)
        yield
        self._most_certain = outer
