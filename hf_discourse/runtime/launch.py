"""What `accelerate launch` or `torchrun` tells a process about the others."""

import os


def is_launched() -> bool:
    return "LOCAL_RANK" in os.environ or "ACCELERATE_MIXED_PRECISION" in os.environ


def rank_and_world() -> tuple[int, int]:
    if "LOCAL_RANK" not in os.environ:
        return 0, 1
    return int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
