"""Where a project keeps what, and reading its claim files."""
