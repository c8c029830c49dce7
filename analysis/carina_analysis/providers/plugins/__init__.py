"""Installed provider plugins: finding one, running it in a child process, and keeping its answers."""
