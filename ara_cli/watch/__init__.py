"""Observing which paths a trial's processes use. Standard library only."""
