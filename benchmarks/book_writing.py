"""The CPU and memory of writing a long EPUB from the library, and of rewriting it for one new chapter."""

import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from serialist.library.export.export import write_book
from serialist.library.export.kept_copies import keep_current
from serialist.library.opening import open_context
from serialist.library.reading.search import search
from tests.support.stocked_library import Stock

WORDS_A_CHAPTER = 3000


def chapters(count: int) -> list[str]:
    """Made-up words with the frequencies of prose, which compress about as well."""
    rng = random.Random(1)
    words = ["".join(rng.choices("eeettaaooiinnsshrdlcumwfgyp", k=2 + min(n // 40, 3) + n % 3)) for n in range(8000)]
    text = rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=400_000)
    starts = (rng.randrange(len(text) - WORDS_A_CHAPTER) for _ in range(count))
    return [
        "".join(f"<p>{' '.join(text[at : at + 50])}.</p>" for at in range(start, start + WORDS_A_CHAPTER, 50))
        for start in starts
    ]


def cpu(step: Callable[[], object]) -> float:
    start = time.process_time()
    step()
    return time.process_time() - start


def measure(count: int, folder: Path) -> None:
    with open_context(folder / "home") as context:
        *bodies, newest = chapters(count + 1)
        stock, path = Stock(context, bodies), folder / "book.epub"
        first = cpu(lambda: write_book(context, stock.id, path, is_folder=False))
        unchanged = cpu(lambda: keep_current(context, stock.id))
        stock.add(newest)
        again = cpu(lambda: keep_current(context, stock.id))
        tracemalloc.start()
        write_book(context, stock.id, folder / "fresh.epub", is_folder=False)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert path.read_bytes() == (folder / "fresh.epub").read_bytes()
        indexing, searching = (cpu(lambda: search(context, "tea sea")) for _ in range(2))
        print(
            f"{count} chapters of {len(newest) / 1000:.0f} KB, a book of {path.stat().st_size / 1e6:.1f} MB: "
            f"{first / count * 1000:.2f} ms a chapter, peak heap {peak / 1e6:.1f} MB; rewritten for one new chapter in "
            f"{again:.3f} s; found unchanged in {unchanged:.3f} s; "
            f"first search {indexing:.1f} s, next {searching:.3f} s"
        )


def main() -> None:
    for count in (500, 5000):
        with tempfile.TemporaryDirectory() as folder:
            measure(count, Path(folder))


if __name__ == "__main__":
    main()
