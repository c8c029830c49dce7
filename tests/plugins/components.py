"""Real WebAssembly components that act as providers, and projects that have them installed."""

import json
import struct

from wasmtime import wat2wasm

from tests.providers.builders import attribute, resource

INTERFACE = "carina:provider/provider@0.1.0"
LOOP = "(loop $again (br $again))"

# What a real plugin imports: WASI, an interface that reuses one of WASI's resources, and the host's own.
_IMPORTS = """
  (import "wasi:io/error@0.2.6" (instance $error (export "error" (type (sub resource)))))
  (alias export $error "error" (type $io-error))
  (import "wasi:http/types@0.2.6" (instance
    (export "io-error" (type (eq $io-error)))
    (export "fields" (type $fields (sub resource)))
    (export "[constructor]fields" (func (result (own $fields))))))
  (import "wasi:cli/environment@0.2.6" (instance $environment
    (export "get-environment" (func (result (list (tuple string string)))))))
  (import "wasi:filesystem/types@0.2.6" (instance $files (export "descriptor" (type (sub resource)))))
  (alias export $files "descriptor" (type $descriptor))
  (import "wasi:filesystem/preopens@0.2.6" (instance $preopens
    (export "descriptor" (type $d (eq $descriptor)))
    (export "get-directories" (func (result (list (tuple (own $d) string)))))))
  (import "carina:provider/host@0.1.0" (instance $host
    (export "log" (func (param "level" u32)))
    (export "credentials" (func (result u32)))))
"""


def component(schemas, *, version="1.0.0", protocol=26, settings=None, first="", at="schemas", interface=INTERFACE):
    """`first` is WebAssembly that runs before the function `at` answers."""
    texts = {
        "info": json.dumps({"name": "demo", "version": version, "protocol_version": protocol}),
        "schemas": schemas if isinstance(schemas, str) else json.dumps(schemas),
        **({} if settings is None else {"provider-config-attribute-types": json.dumps(settings)}),
    }
    # Memory starts with the list ["zone"], and then has each text after its address and length.
    data, bodies = struct.pack("<4I", 8, 1, 16, 4) + b"zone", {"identity-attributes": "(i32.const 0)"}
    for name, text in texts.items():
        bodies[name] = f"{first if name == at else ''} (i32.const {len(data)})"
        data += struct.pack("<2I", len(data) + 8, len(text)) + text.encode() + bytes(-len(text) % 4)
    results = {name: "string" if name in texts else "(list string)" for name in bodies}
    escaped = "".join(f"\\{byte:02x}" for byte in data)
    memory = '(memory (core memory $heap "memory"))'
    lowered = f'{memory} (realloc (core func $heap "realloc"))'
    functions = "".join(f'(func (export "{name}") (result i32) {body})' for name, body in bodies.items())
    lifted = "".join(
        f'(func ${name} (result {result}) (canon lift (core func $main "{name}") {memory}))'
        for name, result in results.items()
    )
    exported = "".join(f'(export "{name}" (func ${name}))' for name in bodies)
    pages = len(data) // 65536 + 2
    return wat2wasm(f"""(component {_IMPORTS}
      (core module $heap
        (memory (export "memory") {pages})
        (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const {(pages - 1) * 65536}))
        (data (i32.const 0) "{escaped}"))
      (core instance $heap (instantiate $heap))
      (core func $log (canon lower (func $host "log")))
      (core func $credentials (canon lower (func $host "credentials")))
      (core func $environment (canon lower (func $environment "get-environment") {lowered}))
      (core func $directories (canon lower (func $preopens "get-directories") {lowered}))
      (core module $main
        (import "heap" "memory" (memory 1))
        (import "host" "log" (func $log (param i32)))
        (import "host" "credentials" (func $credentials (result i32)))
        (import "host" "environment" (func $environment (param i32)))
        (import "host" "directories" (func $directories (param i32)))
        {functions})
      (core instance $main (instantiate $main
        (with "heap" (instance $heap))
        (with "host" (instance
          (export "log" (func $log)) (export "credentials" (func $credentials))
          (export "environment" (func $environment)) (export "directories" (func $directories))))))
      {lifted}
      (instance $provider {exported})
      (export "{interface}" (instance $provider)))""")


def things(*attributes):
    """The schemas of a provider with the one type `net.Thing`."""
    return [resource(*map(attribute, attributes))]


def block(provider="demo"):
    return f"provider {provider} {{\n  source = 'github.com/acme/{provider}'\n}}\n"


def install(directory, code, provider="demo", version="1.0.0"):
    """What `carina init` does. Returns the plugin's file, which is not written if there is no code."""
    file = directory / f".carina/providers/github.com/acme/{provider}/{version}/{provider}.wasm"
    file.parent.mkdir(parents=True, exist_ok=True)
    if code is not None:
        file.write_bytes(code)
    entry = f'name = "{provider}"\nsource = "github.com/acme/{provider}"\nmode = "version"\nversion = "{version}"'
    (directory / "carina-providers.lock").write_text(f"version = 3\n[[provider]]\n{entry}\n")
    return file
