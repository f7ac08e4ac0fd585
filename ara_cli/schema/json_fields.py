"""Which fields of a result `--json` prints. Standard library only, since `ara status` imports it."""

NOT_IN_JSON = {"json": False}  # the metadata of a field that is for Python callers only
