"""Studies of many runs, and the report on one model's errors."""
