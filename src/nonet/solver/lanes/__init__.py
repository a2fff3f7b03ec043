"""A Sudoku solver that keeps one search node in each 16-bit lane of the processor's vectors.

vector     `Lanes`, and kernels: Python functions that emit vector code
block      the layout of WIDTH nodes in memory, and moves between lanes
transpose  puzzles into lanes, solutions out of them
rules      the deductions
guess      where to branch
search     the driver
engine     the entry from Python
"""
