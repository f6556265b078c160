"""The built-in language model, which ONNX Runtime runs in this process."""
