"""Switches off what our libraries would report to their makers. It must precede their import."""

import os

_SILENT = {
    "ORT_DISABLE_TELEMETRY": "1",  # a device id, and a queue of events for Microsoft
    "HF_HUB_DISABLE_TELEMETRY": "1",  # the installed libraries' versions, in each request
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",  # a request from `datasets` for each dataset it loads
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # `transformers` asking a server to convert a model
}


def switch_telemetry_off() -> None:
    for name, value in _SILENT.items():
        os.environ.setdefault(name, value)
