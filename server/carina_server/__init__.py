"""The `carina-ls` command. Private: its Python names may change in any release."""

__all__: list[str] = []
