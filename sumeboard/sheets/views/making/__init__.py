"""The pages on which a batch is drafted, previewed, piloted and confirmed."""
