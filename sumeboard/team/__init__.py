"""Running a team: its people and invitations, projects, tokens, inbox and audit log."""
