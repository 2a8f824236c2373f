"""Settings for the processes that are ours alone: the command line and the worker."""

import gc
import os


def tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses BLAS, and its threads slow the start
    gc.set_threshold(100_000)  # IR is many small objects that all stay; looking for garbage among them is wasted
