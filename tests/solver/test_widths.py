"""The lane solver as other processors get it. Numba's own variables choose the target."""

import re
from pathlib import Path

import pytest
from llvmlite import binding as llvm

from nonet.compiled import cpu_features
from nonet.solver.lanes.vector import _BYTE_SHUFFLES

TESTS = Path(__file__).parent
SHOW_WIDTH = "from nonet.solver.lanes.vector import WIDTH; print(WIDTH)"
SHOW_CODE = """
from nonet.solver import solve_many
from nonet.solver.lanes.search import search
solve_many(["." * 81])
print(search.inspect_llvm(search.signatures[0]))
"""


def target(feature):
    if feature not in cpu_features():
        pytest.skip(f"this processor lacks {feature}")
    return {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": f"+{feature}"}


@pytest.mark.parametrize(
    ("feature", "width"), [("avx512bw", 32), ("avx2", 16), ("ssse3", 8), ("sse2", 8)]
)
def test_same_answers_and_same_puzzles_with_indices_checked(python, tmp_path, feature, width):
    variables = target(feature) | {"NUMBA_CACHE_DIR": tmp_path, "NUMBA_BOUNDSCHECK": 1}
    assert int(python("-c", SHOW_WIDTH, **variables).stdout) == width
    pinned = f"{TESTS.parent / 'test_generator.py'}::test_a_seed_always_gives_these_puzzles"
    options = ["-p", "no:cacheprovider", "-k", "not dlx"]
    python("-m", "pytest", TESTS / "test_agreement.py", pinned, *options, **variables)


def test_arm_gets_vector_instructions(python, tmp_path):
    """ARM's code differs from SSSE3's in one instruction, so swap that and compile for ARM."""
    code = python("-c", SHOW_CODE, NUMBA_CACHE_DIR=tmp_path, **target("ssse3")).stdout
    code = code.replace(_BYTE_SHUFFLES["ssse3"], _BYTE_SHUFFLES["neon"])
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    module, triple = llvm.parse_assembly(code), "aarch64-unknown-linux-gnu"
    module.triple = triple
    try:
        machine = llvm.Target.from_triple(triple).create_target_machine()
    except RuntimeError:
        pytest.skip("this build of LLVM cannot write ARM code")
    module.data_layout = str(machine.target_data)
    assembly = machine.emit_assembly(module)

    for instruction in ("tbl", "uqsub", "cnt", "zip1", "umax"):
        assert re.search(rf"^\s*{instruction}\s+v\d+\.(16b|8h)", assembly, re.MULTILINE)
    vector = re.findall(r"\bv\d+\.(?:16b|8h),", assembly)
    lane_by_lane = re.findall(r"\bv\d+\.[bh]\[\d+\]", assembly)
    assert len(lane_by_lane) < len(vector) / 50
