"""python -m fuzz.cookies -max_total_time=60 (needs atheris). Each input is read as a file and as response headers."""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["serialist"]):
    from serialist.fetch.cookie_files import parse_cookies
    from serialist.fetch.cookies import Jar, cookie_header
    from serialist.fetch.responses import WireResponse
    from serialist.fetch.targets import target_of
    from serialist.model.errors import InputError

PAGE, ELSEWHERE = target_of("https://www.stories.example/read/1"), target_of("https://other.example/")
# The parsers' words hide inside regexes, where the fuzzer can't learn them.
WORDS = [
    b"stories.example",
    b"\tTRUE\t/\tFALSE\t0\t",
    b'[{"domain":"stories.example","name":"a","value":"b","expires":',
    b"}]",
    b"; Domain=",
    b"; Max-Age=",
    b"; Expires=",
    b"Thu, 01 Jan 2099 00:00:00 ",
]


def check(data):
    for number, word in enumerate(WORDS, 1):
        data = data.replace(bytes([number]), word)
    jar, header = Jar(), data.decode(errors="surrogateescape")
    with suppress(InputError):
        jar = Jar(parse_cookies(data))
    jar.receive(PAGE, [header], logged_in=False)
    assert min(cookie_header(jar.cookies_for(PAGE, PAGE.site.host)).encode(), default=32) >= 32
    assert not jar.cookies_for(ELSEWHERE, PAGE.site.host)
    assert (WireResponse(429, {"Retry-After": header}).retry_after or 0) >= 0


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
