"""The form that starts jobs, built from what the catalogue says that each model takes."""
