"""What the scripts measure of one model. Most give the content of a file in `results/`."""
