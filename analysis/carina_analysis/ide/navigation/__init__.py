"""Where names are declared and used, and how a file is built."""
