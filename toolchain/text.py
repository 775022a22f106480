"""Turns the bytes of a user's file into text."""

import json

STRAY_BYTE = "\ufffd"
"""Stands in the text for each byte that is not valid in the file's encoding."""


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Line ends stay as they are.

    It never fails. Whether a `STRAY_BYTE` matters is for the reader of the text to say: in a
    comment it does not.
    """
    return data.decode(json.detect_encoding(data), "replace")
