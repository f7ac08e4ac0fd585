"""What a trial read: sorting the paths that it used, fingerprinting them, and comparing them with the present."""
