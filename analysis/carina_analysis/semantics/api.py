"""The facade of `semantics`: all that the planner, the workspace and the editor features may import from it."""

from carina_analysis.semantics.evaluate.check import check
from carina_analysis.semantics.evaluate.context import UnitRun
from carina_analysis.semantics.evaluate.expressions.access import member_names
from carina_analysis.semantics.evaluate.expressions.annotations import EXTENSIONS, LATER_FORMATS, PRIMITIVES
from carina_analysis.semantics.evaluate.expressions.lookup import handle
from carina_analysis.semantics.evaluate.statements.blocks import PLUGIN_KEYS, STATE_KEYS
from carina_analysis.semantics.evaluate.statements.directives import KEYS, names_resources
from carina_analysis.semantics.evaluate.statements.interfaces import default_of, entry_value
from carina_analysis.semantics.incremental.analysis import DirectoryAnalysis
from carina_analysis.semantics.incremental.links import neighbours, written_backend
from carina_analysis.semantics.model import limits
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
from carina_analysis.semantics.model.entities import Module, Parameter, UserFunction
from carina_analysis.semantics.model.facts import Definition, Facts, Finding, Origin, Site, Status, Target
from carina_analysis.semantics.model.graphs import components, reachable
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import (
    Answer,
    Dialect,
    DialectName,
    MeaningOf,
    Precedes,
    Profile,
    Query,
    StateOf,
)
from carina_analysis.semantics.model.units import Unit, constant_setting, units_of
from carina_analysis.semantics.operations.builtins import BUILTINS, LIST, MAP, Builtin
from carina_analysis.semantics.operations.call_boundary import readdress
from carina_analysis.semantics.operations.compute import recompute
from carina_analysis.semantics.operations.results import mentioned
from carina_analysis.semantics.operations.selection import select
from carina_analysis.semantics.operations.stored_values import StoredValues, from_stored, stored_at

__all__ = [
    "BUILTINS",
    "EXTENSIONS",
    "KEYS",
    "LATER_FORMATS",
    "LIST",
    "MAP",
    "PLUGIN_KEYS",
    "PRIMITIVES",
    "STATE_KEYS",
    "Answer",
    "Builtin",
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
    "DialectName",
    "DirectoryAnalysis",
    "Facts",
    "Finding",
    "MeaningOf",
    "Module",
    "NameKey",
    "Namespace",
    "Naming",
    "Origin",
    "Parameter",
    "Precedes",
    "Profile",
    "Query",
    "Site",
    "StateOf",
    "Status",
    "StoredValues",
    "Target",
    "Unit",
    "UnitRun",
    "UserFunction",
    "check",
    "components",
    "constant_setting",
    "default_of",
    "entry_value",
    "from_stored",
    "handle",
    "limits",
    "member_names",
    "mentioned",
    "names_resources",
    "neighbours",
    "reachable",
    "readdress",
    "recompute",
    "select",
    "stored_at",
    "units_of",
    "written_backend",
]
