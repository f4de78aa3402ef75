"""Links through which a client with no account approves work."""
