"""Name resolution: what syntax alone says about a unit, before anything is evaluated."""
