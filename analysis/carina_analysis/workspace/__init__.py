"""Files, unsaved buffers and settings: the only layer that finds and reads sources."""
