"""One module per resource, each with a `router`. An operation parses, calls an action and presents."""
