"""Batches that people run from a spreadsheet or a list, and never pay for a row of twice."""
