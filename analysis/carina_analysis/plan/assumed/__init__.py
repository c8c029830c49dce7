"""The state that applying a configuration would leave, worked out from its sources alone."""
