"""How a record's folder and file are named."""

import re

RECORD_FILE = "evidence.yaml"
is_record_id = re.compile(r"\d{8}T\d{9}-[0-9a-f]{8}").fullmatch
# A pathspec that leaves records out. A large ledger has far more of their files than of all else.
BUT_RECORDS = ":(exclude)*evidence/*/????????T?????????-????????/*"
