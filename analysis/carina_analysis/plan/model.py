"""A plan: plain data that can be serialised, and that holds no secret."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

PlanValue: TypeAlias = Any
"""JSON, with the tags `$unknown`, `$secret` and `$enum`. A user's key that starts with `$` has one more."""
Strategy: TypeAlias = Literal["delete_before_create", "create_before_destroy"]


class Location(Struct, frozen=True):
    """The file is relative to the planned directory. Lines and columns count from 1."""

    file: str
    line: int
    column: int


class ModuleCall(Struct, frozen=True):
    """The module instance, called from the root, that something is in."""

    name: str
    source: str
    location: Location


class Subject(Struct, frozen=True):
    type: str
    name: str
    provider_instance: str | None = None
    location: Location | None = None
    module: ModuleCall | None = None


class Change(Struct, frozen=True):
    """None is an absent side."""

    old: PlanValue
    new: PlanValue


class TemporaryName(Struct, frozen=True):
    attribute: str
    original: str
    temporary: str
    can_rename: bool


class Replacement(Struct, frozen=True):
    """What the create and the delete that replace one resource share."""

    group: int
    strategy: Strategy
    forced_by: tuple[str, ...]
    temporary_name: TemporaryName | None
    consumers: tuple[str, ...]
    """The resources that are updated or replaced because they refer to this one."""


class _Effect(Struct, frozen=True, kw_only=True, tag_field="kind"):
    subject: Subject
    dependencies: tuple[str, ...] = ()
    """The names that it depends on in the sources."""
    stored_dependencies: tuple[str, ...] = ()
    """The names that it depended on at the last apply."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Read(_Effect, frozen=True, kw_only=True, tag="read"):
    attributes: dict[str, PlanValue]


class Create(_Effect, frozen=True, kw_only=True, tag="create"):
    attributes: dict[str, PlanValue]
    defaults: dict[str, PlanValue] = {}
    """What the schema gives to attributes that are not written."""
    computed: tuple[str, ...] = ()
    """The attributes that the provider will set."""
    replacement: Replacement | None = None
    changes: dict[str, Change] = {}


class Update(_Effect, frozen=True, kw_only=True, tag="update"):
    changes: dict[str, Change]
    unchanged: int = 0
    reads: dict[str, tuple[str, ...]] = {}
    """The attributes that it reads of each name that it needs for nothing else."""


class Delete(_Effect, frozen=True, kw_only=True, tag="delete"):
    attributes: dict[str, PlanValue]
    binding: str | None = None
    replacement: Replacement | None = None
    deposed: str | None = None
    """The cloud's id, if this is an instance that was replaced earlier."""


class Wait(_Effect, frozen=True, kw_only=True, tag="wait"):
    target: str
    until: str
    timeout: int


class Import(_Effect, frozen=True, kw_only=True, tag="import"):
    import_id: PlanValue


class Remove(_Effect, frozen=True, kw_only=True, tag="remove"):
    pass


class Move(_Effect, frozen=True, kw_only=True, tag="move"):
    from_name: str


class _Deferred(_Effect, frozen=True, kw_only=True):
    source: str
    header: str
    attributes: dict[str, PlanValue]


class DeferredCreate(_Deferred, frozen=True, kw_only=True, tag="deferred_create"):
    pass


class DeferredReplace(_Deferred, frozen=True, kw_only=True, tag="deferred_replace"):
    replaces: tuple[str, ...]


Basic: TypeAlias = Create | Update | Delete
"""One provider call on one resource. A replacement is two of them."""
Effect: TypeAlias = Basic | Read | Wait | Import | Remove | Move | DeferredCreate | DeferredReplace


class ExportChange(Struct, frozen=True):
    name: str
    action: Literal["add", "modify", "remove"]
    change: Change
    location: Location | None


class Notice(Struct, frozen=True):
    code: str
    message: str
    type: str | None = None
    name: str | None = None
    location: Location | None = None


class PendingCheck(Struct, frozen=True):
    """A value whose type can be checked only when an apply supplies it."""

    value: str
    expected: str
    reason: str
    location: Location


class PlannedAddress(Struct, frozen=True):
    subject: Subject
    stored: str | None
    """The identity of its row in the state as that was read."""
    name_dependent_attribute: str | None
    """A create-only attribute that looks changed under another name: a secret, or one made from a prefix."""


class DynamicGroup(Struct, frozen=True):
    """A name under which the sources alone do not say what is declared."""

    name: str
    location: Location
    """In the root."""
    is_listed: bool
    """The state has said, so its members are among the residents."""
    may_call: bool
    """Its members may be module instances."""


class AddressList(Struct, frozen=True):
    """The managed resources, changed or not, in the order of their declarations."""

    resources: tuple[PlannedAddress, ...]
    groups: tuple[DynamicGroup, ...]


class Plan(Struct, frozen=True):
    """The order of `effects` means nothing: `order.predecessors` derives the order of execution from them."""

    state: str
    """In words, what the sources were compared with."""
    effects: tuple[Effect, ...] = ()
    exports: tuple[ExportChange, ...] = ()
    errors: tuple[Notice, ...] = ()
    warnings: tuple[Notice, ...] = ()
    pending_checks: tuple[PendingCheck, ...] = ()
    addresses: AddressList | None = None
    """None if an error stopped the plan."""


def replacement_of(effect: Effect) -> Replacement | None:
    return effect.replacement if isinstance(effect, Create | Delete) else None


def summary(plan: Plan) -> dict[str, int]:
    """A replacement counts once."""
    kinds = ("read", "import", "create", "update", "replace", "delete", "remove", "move", "wait", "deferred")
    counts = dict.fromkeys(kinds, 0)
    for effect in plan.effects:
        if replacement_of(effect):
            counts["replace"] += isinstance(effect, Create)
        else:
            counts["deferred" if isinstance(effect, _Deferred) else effect.kind] += 1
    return counts | {"exports": len(plan.exports)}
