"""What a trial read: sorting the paths that it used, fingerprinting them, and telling later whether they changed."""
