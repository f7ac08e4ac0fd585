"""All that ara asks of git."""
