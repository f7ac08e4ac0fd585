"""Reading what a trial reported. Where the final value cannot be read, no earlier one stands in for it."""
