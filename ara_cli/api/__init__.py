"""The public API, of which the command line is a client. Start with `ara_cli.open`."""
