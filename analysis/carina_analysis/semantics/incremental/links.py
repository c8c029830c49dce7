"""Questions that reach beyond one directory: its modules, its upstreams and their state."""

from collections import Counter
from typing import TYPE_CHECKING, cast

from carina_analysis.semantics.evaluate.statements.upstreams import as_exported
from carina_analysis.semantics.incremental.loop_budget import loop_too_many
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.entities import Module
from carina_analysis.semantics.model.graphs import components
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import (
    Dialect,
    Exports,
    ExportsAt,
    LoopTooMany,
    ModuleAt,
    Query,
    RarerTagStyle,
    Refusal,
    StateOf,
)
from carina_analysis.semantics.model.units import constant_setting
from carina_analysis.state.backend import Backend, backend_of
from carina_analysis.state.model import EXACT_VERSION, Unreadable, unreadable
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import quote

if TYPE_CHECKING:
    from carina_analysis.semantics.incremental.analysis import DirectoryAnalysis

_NOTHING: Query[object] = Query()
"""Followed by an overview, which is reviewed whenever a directory that it follows changes."""


def module_at(origin: "DirectoryAnalysis", query: ModuleAt) -> Module | Refusal:
    target = origin.host.linked(origin, query.source, as_module=True)
    height = _height(origin, target, cast(Query[object], query), through_upstreams=False)
    name = quote(query.source)
    if target.problem or not target.index.documents:
        return Refusal(Code.INVALID_SOURCE, f"{name} {target.problem or 'holds no .crn file'}")
    if height is None or target.busy:
        return Refusal(Code.IMPORT_CYCLE, f"{name} imports this directory in turn")
    if height > limits.MODULE_DEPTH:
        return Refusal(Code.LIMIT_EXCEEDED, f"modules are nested deeper than the limit of {limits.MODULE_DEPTH}")
    if not (target.index.has(Namespace.ARGUMENT, Namespace.ATTRIBUTE, Namespace.DAMAGED) or target.unreadable):
        return Refusal(Code.INVALID_SOURCE, f"{name} is no module: it has neither `arguments` nor `attributes`")
    if _least_instances(target) > limits.INSTANCES:
        return Refusal(Code.LIMIT_EXCEEDED, limits.TOO_MANY)
    return target.module()


def _least_instances(top: "DirectoryAnalysis") -> int:
    """Counted from the syntax, since calls whose arguments all differ can share no expansion."""
    least: dict[DirectoryAnalysis, int] = {}
    for group in components([top], lambda analysis: _sources(analysis, Namespace.MODULE_SOURCE)):
        for analysis in group:
            counts = analysis.index.certain_instances
            total = counts.total()
            for alias, unit in analysis.index.firsts(Namespace.IMPORT).items():
                source = next(key.name for key in unit.declares if key.namespace is Namespace.MODULE_SOURCE)
                module = analysis.host.linked(analysis, source, as_module=True) if source else analysis
                total += 0 if module in group else counts[alias] * least[module]
            least[analysis] = total
    return least[top]


def exports_at(origin: "DirectoryAnalysis", query: ExportsAt) -> Exports:
    target = origin.host.linked(origin, query.source, as_module=False)
    height = _height(origin, target, cast(Query[object], query), through_upstreams=True)
    if target.problem:
        return Exports(target.directory, None, f"{quote(query.source)} {target.problem}")
    if target.index.has(Namespace.DAMAGED) or target.unreadable:
        return Exports(target.directory, None, f"{quote(query.source)} does not load: one of its files does not parse")
    # Two configurations may read each other's state, but then neither one's types can be worked out first.
    opaque = height is None or height > limits.MODULE_DEPTH or target.busy
    exports = {
        name: as_exported(v.FAILED if opaque else cast(v.Value, target.facts(unit).meaning))
        for name, unit in target.index.firsts(Namespace.EXPORT).items()
    }
    return Exports(target.directory, v.entries(exports))


def _height(
    origin: "DirectoryAnalysis", target: "DirectoryAnalysis", query: Query[object], through_upstreams: bool
) -> int | None:
    """The longest chain of directories from `target`; None if one leads back to `origin`."""
    onward: dict[DirectoryAnalysis, list[DirectoryAnalysis]] = {}

    def links(analysis: "DirectoryAnalysis") -> list["DirectoryAnalysis"]:
        origin.follow(analysis, query)
        onward[analysis] = neighbours(analysis) if through_upstreams else _sources(analysis, Namespace.MODULE_SOURCE)
        return onward[analysis]

    heights: dict[DirectoryAnalysis, int] = {}
    for group in components([target], links):
        below = max((heights.get(other, 0) for member in group for other in onward[member]), default=0)
        heights |= dict.fromkeys(group, below + len(group))
    return None if any(analysis.directory == origin.directory for analysis in heights) else heights[target]


def neighbours(analysis: "DirectoryAnalysis") -> list["DirectoryAnalysis"]:
    """The modules and upstreams whose sources are written as plain strings."""
    return _sources(analysis, Namespace.MODULE_SOURCE) + _sources(analysis, Namespace.UPSTREAM_SOURCE)


def _sources(analysis: "DirectoryAnalysis", namespace: Namespace) -> list["DirectoryAnalysis"]:
    sources = sorted(source for source in analysis.index.names(namespace) if source)
    return [analysis.host.linked(analysis, source, namespace is Namespace.MODULE_SOURCE) for source in sources]


def directory_query(origin: "DirectoryAnalysis", query: Dialect | LoopTooMany | RarerTagStyle | StateOf) -> object:
    if isinstance(query, LoopTooMany):
        return loop_too_many(origin)
    if isinstance(query, RarerTagStyle):
        return _rarer_tag_style(origin)
    if isinstance(query, StateOf):
        owner = origin if query.directory == origin.directory else origin.host.analysis(query.directory)
        origin.follow(owner, _NOTHING)
        return origin.host.state(owner.directory, written_backend(owner))
    if origin.profile.dialect != "auto":
        return origin.profile.dialect
    state = origin.answer(StateOf(origin.directory))
    return (
        "auto" if state is None or state.version is None else "latest" if state.version > EXACT_VERSION else "2026-08"
    )


def _rarer_tag_style(origin: "DirectoryAnalysis") -> str | None:
    counts = Counter(origin.index.tag_styles)
    for module in set(_sources(origin, Namespace.MODULE_SOURCE)):
        origin.follow(module, _NOTHING)
        counts += module.index.tag_styles
    if not (counts["snake_case"] and counts["PascalCase"]):
        return None
    return "PascalCase" if counts["PascalCase"] < counts["snake_case"] else "snake_case"


def written_backend(analysis: "DirectoryAnalysis") -> Backend | Unreadable:
    """Read from the syntax, since evaluating it might need the state that it leads to."""
    units = sorted(analysis.index.declaring(NameKey(Namespace.BACKEND)), key=analysis.index.position)
    if not units or not isinstance(node := units[-1].node, tree.Backend):
        return backend_of("local", {}, analysis.directory)
    settings: dict[str, object] = {}
    for entry in node.body.entries:
        if isinstance(entry, tree.Attribute):
            name, value = entry.key.text, entry.value
            settings[name] = (
                value.text if isinstance(value, tree.Dotted) and name == "region" else constant_setting(node.body, name)
            )
    if any(settings.get(name, "") is None for name in ("path", "bucket", "key")):
        return unreadable("the backend's location is computed, and carina-ls reads it only from plain strings")
    return backend_of(node.kind.text, settings, analysis.directory)
