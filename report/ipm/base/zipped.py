"""Files that may be gzipped, whatever their names say."""

import gzip
from io import BufferedIOBase, BufferedReader


def unzipped(file: BufferedReader) -> BufferedIOBase:
    return gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
