"""The keys of Carina's own blocks, as types. The checker, completion and hover all read them here."""

from carina_analysis.typesystem import types as t

_LIST = t.List(t.ANY)


def _required(name: str, type_: t.Type, description: str) -> t.Field:
    return t.Field(name, type_, description=description)


def _optional(name: str, type_: t.Type, description: str, block_name: str | None = None) -> t.Field:
    return t.Field(name, type_, t.Mode.OPTIONAL, block_name, description=description)


def _block(*fields: t.Field) -> t.Struct:
    return t.Struct(fields)


_DEPENDS_ON = _optional("depends_on", _LIST, "What must come first, although no attribute refers to it.")

DIRECTIVES_KEY = "directives"
DIRECTIVES = _block(
    _optional("force_delete", t.BOOL, "Deletes the resource even if it is not empty."),
    _optional("create_before_destroy", t.BOOL, "Makes a replacement before deleting."),
    _optional("prevent_destroy", t.BOOL, "Refuses any plan that deletes the resource."),
    _DEPENDS_ON,
    _optional("provider", t.ANY, "The named provider instance that manages the resource."),
    _optional("ignore_changes", _LIST, "Attributes whose changes make no update."),
)

LINK = _block(_required("source", t.STRING, "A directory, relative to this file."))
"""The body of a `use` or an `upstream_state`."""

WAIT = _block(
    _required("until", t.BOOL, "An attribute of the target, `==` and a literal."),
    _optional("timeout", t.DURATION, "How long to wait at most."),
    _DEPENDS_ON,
)

PLUGIN = _block(
    _optional("source", t.STRING, "Where the provider's plugin comes from."),
    _optional("version", t.STRING, "The versions of the plugin that will do, like `'~0.4'`."),
    _optional("revision", t.STRING, "A revision of the plugin's source, instead of a version."),
)
"""The keys of a default provider block that choose its plugin. A named instance has none of them."""

DEFAULT_TAGS = _optional("default_tags", t.Map(t.STRING, t.ANY), "Tags for each of the provider's resources.")

BACKENDS = {
    "local": _block(_optional("path", t.STRING, "The state file.")),
    "s3": _block(
        _required("bucket", t.STRING, "The bucket that holds the state."),
        _required("key", t.STRING, "The key of the state's object."),
        _optional("region", t.ANY, "The bucket's region."),
        _optional("encrypt", t.BOOL, "Whether S3 encrypts the state."),
        _optional("auto_create", t.BOOL, "Whether Carina creates the bucket if it does not exist."),
    ),
    "github": _block(
        _required("repository", t.STRING, "The repository that holds the state, as `owner/name`."),
        _required("branch", t.STRING, "The branch that the state is committed to."),
        _required("path", t.STRING, "The state file, relative to the top of the repository."),
    ),
}

STATE_BLOCKS = {
    "import": _block(
        _required("to", t.ANY, "The declared resource that adopts the existing one."),
        _required("id", t.STRING, "The cloud's identifier of the existing resource."),
    ),
    "removed": _block(_required("from", t.ANY, "The resource that the state forgets.")),
    "moved": _block(
        _required("from", t.ANY, "The resource's name in the state."),
        _required("to", t.ANY, "The name that the sources now give it."),
    ),
}

VALIDATION = _block(
    _required("condition", t.ANY, "What must be true of the argument."),
    _optional("error_message", t.STRING, "Shown if the condition is false."),
)


def argument_block(type_: t.Type) -> t.Struct:
    """The long form of a module's argument of this type."""
    return _block(
        _optional("description", t.STRING, "What the argument is for."),
        _optional("default", type_, "Its value if a call gives none."),
        _optional("validation", t.List(VALIDATION), "A condition that its value must meet.", "validation"),
    )
