"""All traffic to sites. Every request passes the frontier; `fetcher.Fetcher` is the way in."""
