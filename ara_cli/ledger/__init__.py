"""The read model: a project's claims, records and trials, and each claim's status. Nothing here writes or runs."""
