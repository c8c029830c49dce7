"""What each resource should be, once the state has supplied what it can."""
