"""Ways to run the encoder: torch, or ONNX Runtime with int8 weights."""
