"""Wording and numbers that the terminal, the pages and the exports share."""
