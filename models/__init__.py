"""Text in, probabilities out."""

import os

# ONNX Runtime otherwise keeps a device id and reports to its maker. It reads this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
