"""Gates, verdicts and qualifiers: pure functions of claims and records."""
