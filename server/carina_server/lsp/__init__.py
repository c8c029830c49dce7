"""The language server: the only code that knows the protocol."""

from carina_server.lsp.preloading import import_protocol

import_protocol()  # Before any module of this package imports it the slow way.
