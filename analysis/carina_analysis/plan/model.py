"""The plan: plain data that can be serialised, and that shows no secret."""

from typing import Any, Literal, TypeAlias, cast, get_args

from msgspec import Struct

PlanValue: TypeAlias = Any
"""A value as JSON, with the tags `$unknown`, `$secret` and `$enum`. A user's key that starts with `$` has one more."""
Strategy: TypeAlias = Literal["delete_before_create", "create_before_destroy"]
CauseReason: TypeAlias = Literal["replaced", "changed", "created", "read"]
NoticeCode: TypeAlias = Literal[
    "backend_changed",
    "backend_unknown",
    "base_incomplete",
    "base_invalid",
    "base_unreadable",
    "cannot_coexist",
    "coexistence_unknown",
    "config_errors",
    "config_invalid",
    "data_source_unread",
    "dependency_cycle",
    "identity_collision",
    "input_rule",
    "input_unverified",
    "loop_mismatch",
    "loop_numbered",
    "move_unused",
    "obligation_failed",
    "prevent_destroy",
    "probable_move",
    "provider_changed",
    "replacement_possible",
    "root_gone",
    "row_ambiguous",
    "secret_unverified",
    "state_absent",
    "state_block_conflict",
    "state_too_new",
    "state_unreadable",
    "state_unsettled",
    "wait_target_missing",
]
Total: TypeAlias = Literal[
    "read", "import", "create", "update", "replace", "delete", "remove", "move", "wait", "deferred", "exports",
    "state_update", "entry_release",
]  # fmt: skip
"""The keys of a plan's summary."""


class Location(Struct, frozen=True):
    """A place in the sources. The file is relative to the planned directory, and lines and columns count from 1."""

    file: str
    line: int
    column: int


class ModuleCall(Struct, frozen=True):
    """The module instance, called from the root, that something is in."""

    name: str
    source: str
    location: Location


class Origin(Struct, frozen=True):
    """The `for` or `if` without `let` that made a resource whose name is a hash."""

    construct: Literal["for", "if"]
    key: PlanValue
    """The index or key of the loop's element. None for an `if`."""
    location: Location


class Subject(Struct, frozen=True):
    """What an effect or a notice is about: a resource, a wait or a loop."""

    type: str
    name: str
    provider_instance: str | None = None
    location: Location | None = None
    module: ModuleCall | None = None
    origin: Origin | None = None
    calls: tuple[Location, ...] = ()
    """Each module call on the way from the root to it."""


class Pair(Struct, frozen=True):
    """An entry or item of a changed value, by its positions before and after. None stands for a side that lacks it."""

    old: int | None
    new: int | None
    is_same: bool = False
    parts: "tuple[Pair, ...]" = ()


class Change(Struct, frozen=True):
    """A value before and after. None stands for a side that is absent."""

    old: PlanValue
    new: PlanValue
    pairs: tuple[Pair, ...] = ()
    """If both sides are maps or both are lists, how their parts correspond."""


class Cause(Struct, frozen=True):
    """A resource that a changed attribute refers to, and what happens to that resource."""

    attribute: str
    type: str
    name: str
    reason: CauseReason


class TemporaryName(Struct, frozen=True):
    """The name that a replacement is created with while the old resource still has the wanted one."""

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
    causes: tuple[Cause, ...] = ()
    """For an update, or the create of a replacement, the other effects that its changes follow from."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Read(_Effect, frozen=True, kw_only=True, tag="read"):
    """The reading of a data source."""

    attributes: dict[str, PlanValue]


class Create(_Effect, frozen=True, kw_only=True, tag="create"):
    """The creation of a resource, alone or as half of a replacement."""

    attributes: dict[str, PlanValue]
    defaults: dict[str, PlanValue] = {}
    """What the schema gives to attributes that are not written."""
    computed: tuple[str, ...] = ()
    """The attributes that the provider will set."""
    replacement: Replacement | None = None
    changes: dict[str, Change] = {}


class Update(_Effect, frozen=True, kw_only=True, tag="update"):
    """A change of a resource in place."""

    changes: dict[str, Change]
    unchanged: int = 0
    reads: dict[str, tuple[str, ...]] = {}
    """For each dependency that it only reads attributes of, those attributes."""


class Delete(_Effect, frozen=True, kw_only=True, tag="delete"):
    """The destruction of a resource, alone or as half of a replacement."""

    attributes: dict[str, PlanValue]
    binding: str | None = None
    replacement: Replacement | None = None
    deposed: str | None = None
    """The cloud's id, if this is an instance that was replaced earlier."""


class Wait(_Effect, frozen=True, kw_only=True, tag="wait"):
    """A pause until a resource meets a condition."""

    target: str
    until: str
    timeout: int


class Import(_Effect, frozen=True, kw_only=True, tag="import"):
    """The entry of an existing resource into the state."""

    import_id: PlanValue


class Remove(_Effect, frozen=True, kw_only=True, tag="remove"):
    """The removal of a row from the state, which leaves its resource in the cloud."""


class Move(_Effect, frozen=True, kw_only=True, tag="move"):
    """The renaming of a row in the state."""

    from_name: str


class StateUpdate(_Effect, frozen=True, kw_only=True, tag="state_update"):
    """A change of directives alone, which only the state records."""

    changes: dict[str, Change]


class EntryRelease(_Effect, frozen=True, kw_only=True, tag="entry_release"):
    """An entry of a keyed list that is no longer written. It keeps its value in the cloud, and is no longer managed."""

    attribute: str
    key: PlanValue
    attributes: dict[str, PlanValue]
    """The fields of the entry, as they stay."""


class _Deferred(_Effect, frozen=True, kw_only=True):
    source: str
    header: str
    attributes: dict[str, PlanValue]


class DeferredCreate(_Deferred, frozen=True, kw_only=True, tag="deferred_create"):
    """The creation of a loop's instances, whose number is known only after apply."""


class DeferredReplace(_Deferred, frozen=True, kw_only=True, tag="deferred_replace"):
    """A deferred creation that also destroys the instances which the loop has now."""

    replaces: tuple[str, ...]


Effect: TypeAlias = (
    Create | Update | Delete | Read | Wait | Import | Remove | Move | StateUpdate | EntryRelease | DeferredCreate
    | DeferredReplace
)  # fmt: skip


class ExportChange(Struct, frozen=True):
    """A difference between an export in the sources and the one in the state."""

    name: str
    action: Literal["add", "modify", "remove"]
    change: Change
    location: Location | None


class IgnoredDifferences(Struct, frozen=True):
    """The paths at which a resource differs from its row, and which `ignore_changes` keeps out of the plan."""

    subject: Subject
    paths: tuple[str, ...]


class Notice(Struct, frozen=True):
    """An error or a warning of a plan."""

    code: NoticeCode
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


class ProbableMove(Struct, frozen=True):
    """A resource that is created or replaced, while the state probably has it under another name."""

    subject: Subject
    location: Location
    """The declaration that gives it the new name: its own, or a module call around it."""
    sources: tuple[str, ...]
    """The name of its row or, if that is not certain, those of the candidates."""
    is_certain: bool
    planned_name: str
    """What the plan calls the first source, which a `moved` block may already take elsewhere."""
    needs_new_name: bool
    """Whether Carina would refuse the move, because the old name is still declared or the new one is stored."""


class AssumedRelease(Struct, frozen=True):
    """The release of Carina whose rules a plan follows."""

    name: str
    title: str
    reason: str
    """Why it was assumed, in words that can follow "since"."""


class TrailStep(Struct, frozen=True):
    """A statement on the way from the root to something that is declared: a module call, or the declaration itself."""

    location: Location
    name: str
    """The part of the full name that it gives."""
    key: int | str | None = None
    """The round, if it is a loop."""


class PlannedAddress(Struct, frozen=True):
    """One managed resource, with the row that the plan found for it."""

    subject: Subject
    stored: str | None
    """The identity of its row in the state as that was read."""
    name_dependent_attribute: str | None
    """A create-only attribute that looks changed under another name: a secret, or one made from a prefix."""
    trail: tuple[TrailStep, ...]
    is_provisional: bool = False
    """Whether its name is a hash of a value that only Carina has, so that Carina gives it another."""


class DynamicGroup(Struct, frozen=True):
    """A name under which the sources alone do not say what is declared."""

    name: str
    location: Location
    """The statement of the root that declares it."""
    is_listed: bool
    """Whether the state has said what is declared, so that its members are among the resources."""
    may_call: bool
    """Whether its members may be module instances."""
    trail: tuple[TrailStep, ...]


class AddressList(Struct, frozen=True):
    """The managed resources, changed or not, in the order of their declarations.

    A rename writes `moved` blocks from these names, so they are the real ones even where they hold a secret's key.
    No format shows them.
    """

    resources: tuple[PlannedAddress, ...]
    groups: tuple[DynamicGroup, ...]

    def __repr__(self) -> str:
        return f"AddressList({len(self.resources)} resources)"


class ExportValues(Struct, frozen=True):
    """All the exports that a root will have, for planning its consumers. No format shows them."""

    values: dict[str, PlanValue]
    """`assumed.storing.unpacked` gives them as a state has them."""

    def __repr__(self) -> str:
        return f"ExportValues({len(self.values)} exports)"


class Plan(Struct, frozen=True):
    """What an apply would do.

    The order of `effects` means nothing: `order.predecessors` derives the order of execution from them.
    """

    state: str
    """In words, what the sources were compared with."""
    effects: tuple[Effect, ...] = ()
    exports: tuple[ExportChange, ...] = ()
    errors: tuple[Notice, ...] = ()
    warnings: tuple[Notice, ...] = ()
    pending_checks: tuple[PendingCheck, ...] = ()
    ignored: tuple[IgnoredDifferences, ...] = ()
    probable_moves: tuple[ProbableMove, ...] = ()
    applied_blocks: tuple[Location, ...] = ()
    """The `moved` and `import` blocks that the state shows to have been carried out."""
    is_assumed: bool = False
    """Whether the state was worked out from earlier sources."""
    release: AssumedRelease | None = None
    addresses: AddressList | None = None
    """None if an error stopped the plan."""
    next_exports: ExportValues | None = None
    """None unless the apply changes an export, be it only by replacing the resource that the export is read from."""


def replacement_of(effect: Effect) -> Replacement | None:
    """The replacement that an effect is half of, if any."""
    return effect.replacement if isinstance(effect, Create | Delete) else None


def summary(plan: Plan) -> dict[Total, int]:
    """The number of effects of each kind. A replacement counts once."""
    counts: dict[Total, int] = dict.fromkeys(get_args(Total), 0)
    for effect in plan.effects:
        if not (isinstance(effect, Delete) and effect.replacement):
            counts[_total_of(effect)] += 1
    counts["exports"] = len(plan.exports)
    return counts


def _total_of(effect: Effect) -> Total:
    if replacement_of(effect):
        return "replace"
    return "deferred" if isinstance(effect, _Deferred) else cast(Total, effect.kind)
