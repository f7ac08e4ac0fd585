"""Trials as subprocesses, on this machine or on Slurm."""
