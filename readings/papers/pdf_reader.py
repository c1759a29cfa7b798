"""The child process that `pdf.read` starts: a PDF in, JSON out."""

import io
import json
import resource
import sys

MAX_MEMORY = 1024**3
MAX_TEXT = 50_000


def main() -> None:
    from pypdf import PdfReader

    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    reader = PdfReader(io.BytesIO(sys.stdin.buffer.read()))
    metadata = reader.metadata
    found = {
        "title": str((metadata and metadata.title) or ""),
        "metadata": " ".join(str(metadata[key]) for key in metadata) if metadata else "",
        "first_page": reader.pages[0].extract_text(),
    }
    json.dump({name: text[:MAX_TEXT] for name, text in found.items()}, sys.stdout)


if __name__ == "__main__":
    main()
