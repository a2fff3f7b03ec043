"""The families of techniques. Each reads a board and writes what it finds on a tape.

Ratings are in tenths, on Sudoku Explainer's scale.
"""
