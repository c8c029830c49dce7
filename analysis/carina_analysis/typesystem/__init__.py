"""The type system: types, values and the one checker. It knows no syntax."""
