"""Provider schemas: the wire format and the embedded catalogue."""
