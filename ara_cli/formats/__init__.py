"""The stored formats of records. Each is frozen once released, and upgraded as it is read."""
