"""Files, text streams, batching and compilation. Nothing here depends on spaCy."""
