"""Boards and overlays, for the terminal and for pictures."""
