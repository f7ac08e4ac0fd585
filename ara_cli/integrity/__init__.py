"""Checking that the ledger is what ara wrote."""
