"""The `nonet` command."""

import os
import sys
import warnings


def main() -> None:
    # NumPy's matrices here are tiny; its threads would only slow the start and defy --jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A record says whatever matters of a damaged file.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    warnings.filterwarnings("ignore", module="PIL")
    from nonet.cli.app import app

    try:
        app(prog_name="nonet")
    except OSError as error:  # a full disk, or a folder that cannot be written
        print(f"nonet: {error}", file=sys.stderr, flush=True)
        os._exit(2)  # a normal exit would try to flush standard output again
