"""Keeps long-running processes from holding more memory than they use."""

import ctypes
import gc
import platform

# From glibc's malloc.h.
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8


def prepare_to_fork() -> None:
    gc.freeze()  # Or collecting garbage would copy, into each child, the memory that they share.
    if platform.libc_ver()[0] == "glibc":
        # Left alone, it gives each thread a heap that keeps the largest pictures which that thread ever handled.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 512 * 1024)
        mallopt(M_ARENA_MAX, 1)
