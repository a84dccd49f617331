"""What a request passes before its handler: host, log-in, guess limit and CSRF checks."""
