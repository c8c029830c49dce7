"""Everything that a configuration declares, out of its modules and under its full name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, assert_never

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
from carina_analysis.plan.model import Location, ModuleCall, Origin
from carina_analysis.plan.notices import NoPlanError, notice
from carina_analysis.plan.secrets import Secrets
from carina_analysis.plan.values.display import SECRET
from carina_analysis.plan.values.hash_input import flattened
from carina_analysis.plan.values.hashes import similarity_hash, snake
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
    Feature,
    Naming,
    Site,
    Unit,
    mentioned,
)
from carina_analysis.state.address import enclosing
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.messages import without_value
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.values import Value


class _LocalName(NamedTuple):
    name: str
    """Empty if the name is to be a hash."""
    old_name: str = ""
    origin: Origin | None = None


class Inventory:
    """The declarations of a root and of all its module instances.

    `hashes_instances` says whether what a `for` or `if` without `let` makes is named by a hash, or like `_for0[1]`.
    `renames` gives anonymous module instances the names that they have in the state.
    """

    def __init__(
        self, configuration: Configuration, secrets: Secrets, hashes_instances: bool, renames: Mapping[str, str]
    ) -> None:
        self.configuration = configuration
        self.hashes_instances = hashes_instances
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
        self.uncertain_prefixes: list[str] = []
        """What the hashed names start with that those statements may have made."""
        self.call_names: dict[Unit, dict[str, str]] = {}
        """For each statement of the root, the names of its calls without `let`, by the names that its values use."""
        self.numbered_loops: dict[str, Location] = {}
        """The list loops that are numbered although their elements could be keys."""
        self.keyed_loops: set[str] = set()
        """The list loops whose instances are named by their elements."""
        self.template_loops: list[str | None] = []
        """The digest of each loop whose template has been added in place of its instances."""
        self.loops_without_keys: dict[str, Location] = {}
        """The list loops that are numbered because their elements cannot be keys."""
        self.unknown_keys: list[tuple[Value, Location]] = []
        """The elements that instances are named by and that the sources do not have, each with its loop's place."""
        self._secrets = secrets
        self._renames = renames

    def collect(self) -> Steps[None]:
        """Add what the root declares. It is an error if that is not known."""
        everything = self.configuration.facts
        root = ModuleScope(loops=_loop_names(each for facts in everything for each in facts.declared))
        for facts in everything:
            if isinstance(facts.meaning, Value):
                self._secrets.values.append(facts.meaning)
            yield from self.add(facts.declared, root)
            if facts.undetermined:
                self._add_uncertain(facts, root)
        self._resolve_output_dependencies()
        if self.configuration.errors:
            self._refuse_errors()

    def add(
        self, declarations: Sequence[Declared], scope: ModuleScope, after: frozenset[str] = frozenset()
    ) -> Steps[None]:
        """Add declarations of one scope. Every resource among them also depends on the names in `after`."""
        for declared in declarations:
            match declared:
                case DeclaredResource():
                    self._note_loop_of(declared, scope)
                    self.resources.append(self._resource(declared, scope, after))
                case DeclaredCall():
                    self._note_loop_of(declared, scope)
                    yield from self._add_call(declared, scope, after)
                case DeferredLoop():
                    self.loops.append(self._loop(declared, scope))
                case DeclaredWait():
                    target = name_of(scope.address(declared.target))
                    depends_on = tuple(map(scope.name, declared.depends_on))
                    self.waits[scope.name(declared.binding)] = WaitEntry(declared, scope, target, depends_on)
                case _ if scope.path:
                    pass  # The rest counts only in a root.
                case DeclaredProvider():
                    self.providers.append(declared)
                    self._secrets.values += declared.settings.parts
                case DeclaredUpstream():
                    self.upstreams.setdefault(declared.binding, declared)
                case DeclaredStateBlock():
                    self.state_blocks.append(declared)
                    self._secrets.other_names.update(name for _, name in declared.addresses.values())
                case DeclaredExport():
                    self.exports.setdefault(declared.name, declared)
                    self._secrets.values.append(declared.value)
                case DeclaredBackend():
                    pass
                case _:
                    assert_never(declared)
            yield

    def _add_uncertain(self, facts: Facts, root: ModuleScope) -> None:
        """Note a statement whose declarations depend on a value that we lack."""
        unit, node = facts.unit, facts.unit.node
        site = Site(unit, (node.start, node.end))
        label = node.name.text if isinstance(node, tree.Let) else self.configuration.label(unit)
        names = [*filter(None, [label]), *self.call_names.get(unit, {}).values()]
        if self.configuration.errors or not names:
            raise self._invalid("what this declares is not known", site)
        self.uncertain |= dict.fromkeys(names, self.configuration.locate(site))
        self.uncertain_prefixes += self._hashed_prefixes(unit, root)

    def _resolve_output_dependencies(self) -> None:
        """Replace each `call.output` in a `depends_on` by the name of the resource that the output is."""

        def resolved(name: str) -> str:
            call, _, output = name.rpartition(".")
            value = self.instances[call].outputs.get(output) if call in self.instances else None
            if value is None or not isinstance(value.data, v.ResourceHandle):
                return name
            return name_of(value.data.through.address if value.data.through else value.data.address)

        for resource in self.resources:
            if resource.depends_on:
                resource.depends_on = tuple(map(resolved, resource.depends_on))
        for name, wait in self.waits.items():
            self.waits[name] = wait._replace(depends_on=tuple(map(resolved, wait.depends_on)))

    def _refuse_errors(self) -> None:
        """Stop at errors that lose a declaration, and at undefined names outside resources that have no schema."""
        for error in self.configuration.errors:
            if error.code in (Code.MISPLACED_DECLARATION, Code.LIMIT_EXCEEDED):
                raise self._invalid("what this declares is not known", error.site)
        defined = {*self.instances, *self.waits, *self.upstreams, *[each.binding for each in self.resources]}
        defined |= {loop.name for loop in self.loops}
        values = [(loop.iterable, loop.declared.site) for loop in self.loops]
        for resource in self.resources:
            if resource.schema:
                values += [(value, resource.declared.site) for value in resource.written.values()]
        for value, site in values:
            for name in failed_references(value):
                if defined.isdisjoint(enclosing(name)):
                    raise self._invalid(f"`{name}` has no value", site)

    def _invalid(self, what: str, site: Site) -> NoPlanError:
        """The error `config_invalid`. It quotes an error of the same statement, which is the likeliest cause."""
        cause = next((error for error in self.configuration.errors if error.site.unit is site.unit), None)
        if cause:
            # The value may have been on its way into a secret, and having failed it is not known as one.
            why = without_value(cause.message, cause.quoted)
            return NoPlanError(notice("config_invalid", f"{what}: {why}", self.configuration.locate(cause.site)))
        message = f"{what} because of an error that `carina-ls check` shows"
        return NoPlanError(notice("config_invalid", message, self.configuration.locate(site)))

    def _local_name(self, naming: Naming, site: Site) -> _LocalName:
        if naming.binding:
            return _LocalName(naming.instance)
        if not (label := self.configuration.label(site.unit)):
            return _LocalName("")
        positional = replace(naming, binding=label).instance
        if not self.hashes_instances:
            return _LocalName(positional)
        location = self.configuration.locate_declaration(site)
        if isinstance(site.unit.node, tree.If):
            return _LocalName("", positional, Origin("if", None, location))
        key = dict(SECRET) if naming.has_secret_key else naming.key
        return _LocalName("", positional, Origin("for", key, location))

    def _loop_name(self, binding: str, site: Site, scope: ModuleScope) -> str:
        return scope.name(binding or self.configuration.label(site.unit))

    def _note_loop_of(self, instance: DeclaredResource | DeclaredCall, scope: ModuleScope) -> None:
        """Record what an instance shows of its loop: that its keys are secret, or why it is numbered."""
        naming, site = instance.naming, instance.site
        if naming.unknown_key:
            self.unknown_keys.append((scope.value(naming.unknown_key), self.configuration.locate_declaration(site)))
        if naming.has_secret_key:
            self._secrets.loops.setdefault(self._loop_name(naming.binding, site, scope), []).append(str(naming.key))
        elif naming.binding and isinstance(naming.key, str) and site.unit.loop and site.unit.loop.header == "element":
            self.keyed_loops.add(scope.name(naming.binding))
        elif naming.has_element_key and naming.key == 0:
            self.numbered_loops[scope.name(naming.binding)] = self.configuration.locate_declaration(site)
        elif naming.binding and naming.key == 0 and site.unit.loop and site.unit.loop.header == "element":
            self.loops_without_keys[scope.name(naming.binding)] = self.configuration.locate_declaration(site)

    def _loop(self, declared: DeferredLoop, scope: ModuleScope) -> LoopEntry:
        if is_undetermined(declared.iterable):
            raise self._invalid("what this loops over is not known", declared.site)
        name = self._loop_name(declared.binding, declared.site, scope)
        if declared.iterable.secret:
            self._secrets.loops.setdefault(name, [])
        prefixes = self._hashed_prefixes(declared.site.unit, scope)
        return LoopEntry(declared, scope, name, scope.value(declared.iterable), prefixes)

    def _hashed_prefixes(self, unit: Unit, scope: ModuleScope) -> tuple[str, ...]:
        """What the names of a statement's instances start with, if it is a `for` or `if` that names them by hashes."""
        if not (self.hashes_instances and isinstance(unit.node, tree.For | tree.If)):
            return ()
        return tuple(scope.name(f"{name_stem(each)}_") for each in products_of(unit.node))

    def _resource(self, declared: DeclaredResource, scope: ModuleScope, after: frozenset[str]) -> Resource:
        body = scope.value(declared.body)
        assert isinstance(body.data, v.Entries)
        self._secrets.values.append(body)
        written, prefixes, references = {}, {}, {}
        for name, value in body.data.pairs():
            if (prefix := _prefix_of(value)) is not None:
                value = prefix
                if isinstance(prefix.data, v.Text):
                    prefixes[name] = prefix.data.text
                    value = replace(prefix, data=v.Text(prefix.data.text + RANDOM_DIGITS))
            if is_undetermined(value):
                raise self._invalid(f"`{name}` of this `{declared.type_name}` has no value", declared.site)
            written[name] = value
            if found := references_in(value):
                references[name] = found
        local = self._local_name(declared.naming, declared.site)
        identity = local.name and scope.name(local.name)
        self._secrets.declared_names.add(identity or name_of(scope.path))
        return Resource(
            declared=declared,
            scope=scope,
            location=self.configuration.locate_declaration(declared.site),
            binding=identity or None,
            identity=identity,
            written=written,
            prefixes=prefixes,
            mentions=after.union(map(name_of, mentioned(body))),
            references=references,
            depends_on=tuple(self._dependency(name, scope) for name in declared.directives.depends_on),
            origin=local.origin or scope.origin,
            old_name=local.old_name,
        )

    def _dependency(self, name: str, scope: ModuleScope) -> str:
        """The name that Carina records for an entry of a resource's `depends_on`."""
        if name in scope.loops:
            return f"for:{name}"  # A placeholder, which matches no binding.
        return scope.name(name) if self.configuration.releases.may_have(Feature.FULL_DEPENDENCY_NAMES) else name

    def _add_call(self, call: DeclaredCall, scope: ModuleScope, after: frozenset[str]) -> Steps[None]:
        self._secrets.values += call.arguments.parts
        local = self._local_name(call.naming, call.site)
        name = local.name or self._anonymous_call_name(call, scope)
        if not (scope.path or call.naming.binding):
            self.call_names.setdefault(call.site.unit, {})[call.naming.instance] = name
        location = self.configuration.locate_declaration(call.site)
        module = scope.module or ModuleCall(name, call.source, location)
        loops = _loop_names(call.expansion.declared)
        calls, keys = (*scope.calls, location), (*scope.keys, call.naming.key)
        inner = ModuleScope((*scope.path, name), call.alias, module, loops, local.origin or scope.origin, calls, keys)
        yield from self.add(call.expansion.declared, inner, after)
        self.instances[scope.name(name)] = ModuleInstance(
            path=inner.path,
            outputs={output: inner.value(value) for output, value in call.expansion.outputs.pairs()},
            is_anonymous=not local.name,
            is_provisional=not local.name and any(map(is_unhashable, call.arguments.parts)),
            old_name=local.old_name,
        )

    def _anonymous_call_name(self, call: DeclaredCall, scope: ModuleScope) -> str:
        entries = {path: text for name, value in call.arguments.pairs() for path, text in flattened(name, value)}
        name = f"{call.alias}_{similarity_hash({'_module': call.alias} | entries):016x}"
        return self._renames.get(scope.name(name), name).rpartition(".")[2]


def _prefix_of(value: Value) -> Value | None:
    """The prefix, if the value is a name that the provider generates from one."""
    recipe = value.data.recipe if isinstance(value.data, v.Unknown) else None
    return recipe.operands[0] if isinstance(recipe, v.Computation) and recipe.operation is Construct.PREFIX else None


def _loop_names(declarations: Iterable[Declared]) -> frozenset[str]:
    lets = (node for declared in declarations if isinstance(node := declared.site.unit.node, tree.Let))
    return frozenset(let.name.text for let in lets if isinstance(let.value, tree.For))


def products_of(node: tree.Node) -> list[tree.Resource | tree.ModuleCall]:
    """The resources and module calls that an expression may declare, in any branch."""
    if isinstance(node, tree.Resource | tree.ModuleCall):
        return [node]
    if isinstance(node, tree.For):
        return products_of(node.body.result)
    if isinstance(node, tree.If):
        return [each for branch in (node.then, node.otherwise) if branch for each in products_of(branch.result)]
    return []


def name_stem(node: tree.Resource | tree.ModuleCall) -> str:
    """What comes before the hash in the name of something anonymous."""
    return snake(node.type.text) if isinstance(node, tree.Resource) else node.module.text
