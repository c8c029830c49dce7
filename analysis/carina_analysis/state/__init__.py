"""Resource addresses and Carina's state files, which are only ever read."""
