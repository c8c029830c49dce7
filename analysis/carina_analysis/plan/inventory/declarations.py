"""Everything that a configuration declares, out of its modules and under its full name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from msgspec.structs import replace

from carina_analysis.plan.inputs import Configuration, Steps
from carina_analysis.plan.inventory.entries import (
    RANDOM_DIGITS,
    LoopEntry,
    ModuleInstance,
    ModuleScope,
    Resource,
    WaitEntry,
)
from carina_analysis.plan.model import Location, ModuleCall
from carina_analysis.plan.notices import NoPlanError, notice
from carina_analysis.plan.values.hash_input import flattened
from carina_analysis.plan.values.hashes import similarity_hash
from carina_analysis.plan.values.symbols import (
    failed_references,
    is_undetermined,
    is_unhashable,
    name_of,
    references_in,
)
from carina_analysis.semantics.api import (
    Declared,
    DeclaredBackend,
    DeclaredCall,
    DeclaredExport,
    DeclaredProvider,
    DeclaredResource,
    DeclaredStateBlock,
    DeclaredUpstream,
    DeclaredWait,
    DeferredLoop,
    Facts,
    Naming,
    Site,
    mentioned,
)
from carina_analysis.state.address import enclosing
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.values import Value


class Inventory:
    def __init__(self, configuration: Configuration, renames: Mapping[str, str]) -> None:
        """`renames` gives anonymous module instances the names that they have in the state."""
        self.configuration = configuration
        self.resources: list[Resource] = []
        self.instances: dict[str, ModuleInstance] = {}
        self.loops: list[LoopEntry] = []
        self.waits: dict[str, WaitEntry] = {}
        self.providers: list[DeclaredProvider] = []
        self.upstreams: dict[str, DeclaredUpstream] = {}
        self.state_blocks: list[DeclaredStateBlock] = []
        self.exports: dict[str, DeclaredExport] = {}
        self.uncertain: dict[str, Location] = {}
        """Names under which `env` or `decrypt` decides what is declared."""
        self.call_names: dict[Facts, str] = {}
        """What each call without `let` in the root came to be called."""
        self._renames = renames

    def collect(self) -> Steps[None]:
        everything = self.configuration.facts
        root = ModuleScope(loops=_loops(each for facts in everything for each in facts.declared))
        for facts in everything:
            yield from self.add(facts.declared, root)
            node = facts.unit.node
            if isinstance(node, tree.ModuleCall) and facts.declared:
                self.call_names[facts] = next(reversed(self.instances))
            if facts.undetermined:
                site = Site(facts.unit, (node.start, node.end))
                name = node.name.text if isinstance(node, tree.Let) else self.configuration.label(facts.unit)
                name = name or self.call_names.get(facts, "")
                if self.configuration.errors or not name:
                    raise self.invalid("what this declares is not known", site)
                self.uncertain[name] = self.configuration.locate(site)
        if self.configuration.errors:
            self._refuse_errors()

    def _refuse_errors(self) -> None:
        """Those that lose a declaration, and undefined names outside the resources that have no schema."""
        for error in self.configuration.errors:
            if error.code in (Code.MISPLACED_DECLARATION, Code.LIMIT_EXCEEDED):
                raise self.invalid("what this declares is not known", error.site)
        defined = {*self.instances, *self.waits, *self.upstreams, *[each.binding for each in self.resources]}
        defined |= {loop.name for loop in self.loops}
        values = [(loop.iterable, loop.declared.site) for loop in self.loops]
        values += [(value, r.declared.site) for r in self.resources if r.schema for value in r.written.values()]
        for value, site in values:
            for name in failed_references(value):
                if defined.isdisjoint(enclosing(name)):
                    raise self.invalid(f"`{name}` has no value", site)

    def add(
        self, declarations: Sequence[Declared], scope: ModuleScope, after: frozenset[str] = frozenset()
    ) -> Steps[None]:
        """Every resource among them also depends on the names in `after`."""
        for declared in declarations:
            match declared:
                case DeclaredResource():
                    self.resources.append(self._resource(declared, scope, after))
                case DeclaredCall():
                    yield from self._call(declared, scope, after)
                case DeferredLoop():
                    if is_undetermined(declared.iterable):
                        raise self.invalid("what this loops over is not known", declared.site)
                    name = scope.name(declared.binding or self.configuration.label(declared.site.unit))
                    self.loops.append(LoopEntry(declared, scope, name, scope.value(declared.iterable)))
                case DeclaredWait():
                    target = name_of(scope.address(declared.target))
                    self.waits[scope.name(declared.binding)] = WaitEntry(declared, scope, target)
                case _ if scope.path:
                    pass  # The rest counts only in a root.
                case DeclaredProvider():
                    self.providers.append(declared)
                case DeclaredUpstream():
                    self.upstreams.setdefault(declared.binding, declared)
                case DeclaredStateBlock():
                    self.state_blocks.append(declared)
                case DeclaredExport():
                    self.exports.setdefault(declared.name, declared)
                case DeclaredBackend():
                    pass
                case _:
                    assert_never(declared)
            yield

    def invalid(self, what: str, site: Site) -> NoPlanError:
        """It quotes the nearest error, which is the likeliest cause."""
        errors = self.configuration.errors
        cause = next((error for error in errors if error.site.unit is site.unit), None)
        message = f"{what}: {cause.message}" if cause else f"{what} because of an error that `carina-ls check` shows"
        return NoPlanError(notice("config_invalid", message, self.configuration.locate(cause.site if cause else site)))

    def _local_name(self, naming: Naming, site: Site) -> str:
        """Empty if it is to be a hash."""
        binding = naming.binding or self.configuration.label(site.unit)
        return binding and replace(naming, binding=binding).instance

    def _resource(self, declared: DeclaredResource, scope: ModuleScope, after: frozenset[str]) -> Resource:
        body = scope.value(declared.body)
        assert isinstance(body.data, v.Entries)
        written, prefixes, references = {}, {}, {}
        for name, value in body.data.pairs():
            if (prefix := _prefix_of(value)) is not None:
                value = prefix
                if isinstance(prefix.data, v.Text):
                    prefixes[name] = prefix.data.text
                    value = replace(prefix, data=v.Text(prefix.data.text + RANDOM_DIGITS))
            if is_undetermined(value):
                raise self.invalid(f"`{name}` of this `{declared.type_name}` has no value", declared.site)
            written[name] = value
            if found := references_in(value):
                references[name] = found
        local = self._local_name(declared.naming, declared.site)
        identity = local and scope.name(local)
        return Resource(
            declared,
            scope,
            self.configuration.locate_declaration(declared.site),
            identity or None,
            identity,
            written,
            prefixes,
            after.union(map(name_of, mentioned(body))),
            references,
            # Carina takes the name of a loop for a placeholder, which matches no binding.
            tuple(f"for:{name}" if name in scope.loops else name for name in declared.directives.depends_on),
        )

    def _call(self, call: DeclaredCall, scope: ModuleScope, after: frozenset[str]) -> Steps[None]:
        local = self._local_name(call.naming, call.site)
        if anonymous := not local:
            entries = {path: text for name, value in call.arguments.pairs() for path, text in flattened(name, value)}
            local = f"{call.alias}_{similarity_hash({'_module': call.alias} | entries):016x}"
            local = self._renames.get(scope.name(local), local).rpartition(".")[2]
        module = scope.module or ModuleCall(local, call.source, self.configuration.locate_declaration(call.site))
        inner = ModuleScope((*scope.path, local), call.alias, module, _loops(call.expansion.declared))
        yield from self.add(call.expansion.declared, inner, after)
        outputs = {name: inner.value(value) for name, value in call.expansion.outputs.pairs()}
        is_provisional = anonymous and any(map(is_unhashable, call.arguments.parts))
        self.instances[scope.name(local)] = ModuleInstance(outputs, anonymous, is_provisional)


def _prefix_of(value: Value) -> Value | None:
    recipe = value.data.recipe if isinstance(value.data, v.Unknown) else None
    return recipe.operands[0] if isinstance(recipe, v.Computation) and recipe.operation is Construct.PREFIX else None


def _loops(declarations: Iterable[Declared]) -> frozenset[str]:
    nodes = (declared.site.unit.node for declared in declarations)
    return frozenset(n.name.text for n in nodes if isinstance(n, tree.Let) and isinstance(n.value, tree.For))
