"""Bytes to text."""

from charset_normalizer import from_bytes

from analysis.errors import InputError

# What Praat, Excel and Notepad write. Given more code pages to choose from, a short file is often misread.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
MESS_ALLOWED = 1.0  # phonetic symbols look like a wrong decoding to the default of 0.2


def decode_text(data: bytes) -> str:
    """The text of a file, with every kind of line ending as a line feed."""
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=MESS_ALLOWED).best()
    if match is None:
        raise InputError("This is not a text file. Save it as UTF-8 text.")
    return str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
