"""Synthetic pictures, data sets, metrics and the one training loop."""
