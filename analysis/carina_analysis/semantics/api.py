"""The facade of `semantics`: all that the planner, the workspace and the editor features may import from it."""

from carina_analysis.crashes import describe_crash
from carina_analysis.semantics.evaluate.check import check
from carina_analysis.semantics.evaluate.context import UnitRun
from carina_analysis.semantics.evaluate.expressions.access import member_names
from carina_analysis.semantics.evaluate.expressions.annotations import EXTENSIONS, LATER_FORMATS, PRIMITIVES
from carina_analysis.semantics.evaluate.expressions.lookup import handle
from carina_analysis.semantics.evaluate.statements.dependencies import names_resources
from carina_analysis.semantics.incremental.analysis import DirectoryAnalysis
from carina_analysis.semantics.incremental.expansion import declared_argument
from carina_analysis.semantics.model import blocks, limits
from carina_analysis.semantics.model.declared import (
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
    Naming,
)
from carina_analysis.semantics.model.facts import Facts, Origin
from carina_analysis.semantics.model.findings import Definition, Finding, Site, Target
from carina_analysis.semantics.model.graphs import components, reachable
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.keywords import KEYWORDS, PART_OF, Keyword, Place
from carina_analysis.semantics.model.links import Link
from carina_analysis.semantics.model.meanings import Module, Parameter, UserFunction
from carina_analysis.semantics.model.queries import Answer, MeaningOf, Precedes, Profile, Query, Releases, StateOf
from carina_analysis.semantics.model.releases import Decision, Dialect, Feature, ReleaseRange, Versions, decide_release
from carina_analysis.semantics.model.scopes import CONDITION_FUNCTIONS, NameUse, Role, Scope, ScopeKind, Scopes
from carina_analysis.semantics.model.units import Unit, constant_setting, default_of, entry_value
from carina_analysis.semantics.names.units import units_of
from carina_analysis.semantics.operations.builtins import BUILTINS, LIST, MAP, Builtin, builtins_in
from carina_analysis.semantics.operations.call_boundary import readdress
from carina_analysis.semantics.operations.compute import recompute
from carina_analysis.semantics.operations.results import mentioned
from carina_analysis.semantics.operations.selection import select
from carina_analysis.semantics.operations.stored_values import StoredValues, from_stored, stored_at

__all__ = [
    "BUILTINS",
    "CONDITION_FUNCTIONS",
    "EXTENSIONS",
    "KEYWORDS",
    "LATER_FORMATS",
    "LIST",
    "MAP",
    "PART_OF",
    "PRIMITIVES",
    "Answer",
    "Builtin",
    "Decision",
    "Declared",
    "DeclaredBackend",
    "DeclaredCall",
    "DeclaredExport",
    "DeclaredProvider",
    "DeclaredResource",
    "DeclaredStateBlock",
    "DeclaredUpstream",
    "DeclaredWait",
    "DeferredLoop",
    "Definition",
    "Dialect",
    "DirectoryAnalysis",
    "Facts",
    "Feature",
    "Finding",
    "Keyword",
    "Link",
    "MeaningOf",
    "Module",
    "NameKey",
    "NameUse",
    "Namespace",
    "Naming",
    "Origin",
    "Parameter",
    "Place",
    "Precedes",
    "Profile",
    "Query",
    "ReleaseRange",
    "Releases",
    "Role",
    "Scope",
    "ScopeKind",
    "Scopes",
    "Site",
    "StateOf",
    "StoredValues",
    "Target",
    "Unit",
    "UnitRun",
    "UserFunction",
    "Versions",
    "blocks",
    "builtins_in",
    "check",
    "components",
    "constant_setting",
    "decide_release",
    "declared_argument",
    "default_of",
    "describe_crash",
    "entry_value",
    "from_stored",
    "handle",
    "limits",
    "member_names",
    "mentioned",
    "names_resources",
    "reachable",
    "readdress",
    "recompute",
    "select",
    "stored_at",
    "units_of",
]
