"""A module here that defines a click command named `command` is the subcommand of its name."""
