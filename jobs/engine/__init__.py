"""The background work: sending jobs, settling doubtful sends, watching renders and copying files.

Any step here may be repeated, or cut short at any instant. Each is a `Call` that is claimed in the database, performed
against Sume on a thread, and then recorded. A claim always leaves the row due again, so a lost call is made up for by
a later one. The only call that is unsafe to make up blindly is a send, and `settle` looks for its job first.
"""
