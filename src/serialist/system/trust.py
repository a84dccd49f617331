"""Which certificates are trusted."""

import ssl
import sys

import truststore


def tls_context() -> ssl.SSLContext:
    """Trusts what the system does. On macOS, Python's own OpenSSL may know no authority at all."""
    if sys.platform == "linux":  # Its store is OpenSSL's, which truststore would read again for each connection.
        context = ssl.create_default_context()
    else:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
    return context
