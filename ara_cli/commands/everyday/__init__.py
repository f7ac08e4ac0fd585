"""What `run`, `status` and `show` do once their words are parsed. Each returns its exit status, and needs no Typer."""
