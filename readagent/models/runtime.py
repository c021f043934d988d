"""Models in the ONNX format."""

import os
from pathlib import Path

# Once it is imported without this, it stores a device id and looks up a collector.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


def load_onnx(file: Path) -> onnxruntime.InferenceSession:
    """It runs on one thread: our inputs are too small to gain from more."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
