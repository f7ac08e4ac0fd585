"""Typer: parse, call an action, print. Each command imports its action only when it is called."""
