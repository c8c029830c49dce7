"""Everything that understands Carina. Private: the `carina-ls` command is the only supported interface."""

__all__: list[str] = []
