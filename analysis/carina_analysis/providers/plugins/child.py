"""The process that runs a plugin: `child FILE DIGEST SECONDS`. No other module imports `wasmtime`.

The plugin gets WASI with nothing granted: no files, environment, standard streams or network.
"""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar

import msgspec
from wasmtime import Config, Engine, Store, Trap, WasiConfig, WasmtimeError
from wasmtime.component import Component, ComponentInstanceType, FuncType, Linker, LinkerInstance, ResourceType

from carina_analysis.providers.plugins.answers import Answers, Failure

_INTERFACE = "carina:provider/provider"
_SUPPLIED = {f"wasi:{package}" for package in ("io", "cli", "clocks", "random", "filesystem", "sockets")}
_MEMORY_MB = 256
_PROCESS_MEMORY_MB = 4096
_TOO_NEW = "it is no provider, or too new for this carina-ls"
_LONGEST_CAUSE = 200

T = TypeVar("T")


class _Refusal(Exception):
    """Holds the cause of a `Failure`."""


def main(file: str, digest: str, seconds: str) -> NoReturn:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _limit_memory()
    try:
        _finish(_run(Path(file).read_bytes(), digest, float(seconds)))
    except _Refusal as refusal:
        _finish(Failure(str(refusal)))


def _run(code: bytes, digest: str, seconds: float) -> Answers:
    if hashlib.sha256(code).hexdigest() != digest:
        raise _Refusal("changed while it was being read")
    config = Config()
    config.cranelift_opt_level = "none"
    engine = Engine(config)
    try:
        component = Component(engine, code)
    except WasmtimeError as error:
        raise _Refusal(f"is corrupt ({_gist(error)})") from error
    # A timer stops a plugin that sleeps as well as one that loops, which wasmtime's epochs do not.
    threading.Timer(seconds, _finish, [Failure(f"gave no answer within the limit of {seconds:g} seconds")]).start()
    guest = _Guest(engine, component)
    return Answers(
        guest.ask("info", str),
        guest.ask("schemas", str),
        # An instance that has trapped refuses every later call.
        _Guest(engine, component).ask_or("provider-config-attribute-types", str, "{}"),
        guest.ask_or("identity-attributes", tuple[str, ...], ()),
    )


class _Guest:
    def __init__(self, engine: Engine, component: Component) -> None:
        interface = next((name for name in component.type.exports(engine) if name.split("@")[0] == _INTERFACE), None)
        if interface is None:
            raise _Refusal(f"does not export {_INTERFACE}: {_TOO_NEW}")
        self._store = Store(engine)
        self._store.set_wasi(WasiConfig())
        self._store.set_limits(memory_size=_MEMORY_MB << 20, table_elements=1 << 20, tables=100, memories=4)
        try:
            self._instance = _linker(engine, component).instantiate(self._store, component)
        except (WasmtimeError, Trap) as error:
            raise _Refusal(f"cannot be started ({_gist(error)})") from error
        self._interface = self._instance.get_export_index(self._store, interface)

    def ask(self, name: str, result: type[T]) -> T:
        index = self._instance.get_export_index(self._store, name, self._interface)
        function = index and self._instance.get_func(self._store, index)
        if not function or function.type(self._store).params:
            raise _Refusal(f"has no function `{name}()`: {_TOO_NEW}")
        try:
            return msgspec.convert(function(self._store), result)
        except (WasmtimeError, Trap) as error:
            raise _Refusal(f"crashed in `{name}` ({_gist(error)})") from error
        except msgspec.ValidationError as error:
            raise _Refusal(f"answers `{name}` in an unknown form: {_TOO_NEW}") from error

    def ask_or(self, name: str, result: type[T], empty: T) -> T:
        """Carina, too, takes the failure of such a function as an empty answer."""
        try:
            return self.ask(name, result)
        except _Refusal:
            return empty


def _linker(engine: Engine, component: Component) -> Linker:
    """Not `define_unknown_imports_as_traps`, which replaces WASI's own functions when patch versions differ."""
    linker = Linker(engine)
    linker.add_wasip2()
    resources: list[ResourceType] = []

    def define(place: LinkerInstance, owner: str, name: str, item: object) -> None:
        if isinstance(item, FuncType):
            place.add_func(name, _stub(f"{owner}#{name}", item))
        elif isinstance(item, ResourceType) and item not in resources:
            resources.append(item)
            place.add_resource(name, ResourceType.host(len(resources)), lambda *_: None)

    with linker.root() as root:
        for name, imported in component.type.imports(engine).items():
            if not isinstance(kind := imported.ty, ComponentInstanceType):
                define(root, "", name, kind)
                continue
            items = {key: export.ty for key, export in kind.exports(engine).items()}
            if name.split("/")[0] in _SUPPLIED:
                resources += [item for item in items.values() if isinstance(item, ResourceType)]
                continue
            with root.add_instance(name) as instance:
                for key, item in items.items():
                    define(instance, name, key, item)
    return linker


def _stub(name: str, signature: FuncType) -> Callable[..., None]:
    """A function without a result, such as one that logs, does nothing."""
    answers = signature.result is not None

    def stub(*_: object) -> None:
        if answers:
            raise _Refusal(f"calls {name}, which carina-ls does not offer")

    return stub


def _gist(error: Exception) -> str:
    """The innermost cause, without the backtrace."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    return lines[-1].lstrip("0123456789: ")[:_LONGEST_CAUSE] if lines else type(error).__name__


def _limit_memory() -> None:
    """This bounds the compiler too, where the system enforces it."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_PROCESS_MEMORY_MB << 20,) * 2)


def _end_with_parent() -> None:
    """The parent holds our input open and writes nothing."""
    os.read(0, 1)
    os._exit(1)


def _finish(outcome: Answers | Failure) -> NoReturn:
    sys.stdout.buffer.write(msgspec.json.encode(outcome))
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
