"""Arguments in, one library call, text or JSON out."""
