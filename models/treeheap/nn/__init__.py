"""The layers and models."""
