"""Exact solvers: SIMD lanes for classic Sudoku, dancing links for everything else.

Importing this loads no compiler. `ExactCover` does, and lives in `nonet.solver.exact_cover`.
"""

from nonet.solver.arrays import Batch
from nonet.solver.batch import Method, solve_many
from nonet.solver.line import solve_line
from nonet.solver.position import solve_position

__all__ = ["Batch", "Method", "solve_line", "solve_many", "solve_position"]
