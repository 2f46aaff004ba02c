"""What every request passes through: who may ask, how much, and how a refusal is worded."""
