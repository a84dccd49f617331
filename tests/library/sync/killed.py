"""One device as a process: writes notes and syncs until it is killed, and prints each note once it is safe."""

import random
import sys
from pathlib import Path

from serialist.library.opening import open_context
from serialist.library.reading import places
from serialist.library.sync import exchange

if __name__ == "__main__":
    rng = random.Random(sys.argv[2])
    with open_context(Path(sys.argv[1])) as context:
        for _ in range(2000):
            url = f"https://s{rng.randrange(3)}.example/{rng.randrange(5)}"
            print(places.add_note(context, url, f"note {rng.random()}").id, flush=True)
            places.rate(context, url, rng.randint(1, 5))
            (exchange.compact if rng.random() < 0.3 else exchange.sync)(context)
