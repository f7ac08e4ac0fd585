"""Import and export of standard ARA folders."""
