"""Works out which identifier each string of a resource type is, and which ones each takes."""
