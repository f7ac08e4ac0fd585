"""Adding to the ledger: plan, launch, publish. It prints nothing, and tells its caller through events."""
