"""Turns texts into vectors with ONNX Runtime, without torch."""
