"""Where a model runs: the back ends, the hardware and the processes."""
