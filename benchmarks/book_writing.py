"""The CPU and memory of writing a long EPUB from the library, and of rewriting it for one new chapter."""

import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from benchmarks.figures import RUNS, show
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


def figures(count: int, folder: Path) -> dict[tuple[str, str], float]:
    """Each by its name and unit."""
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
    return {
        ("writing, for each chapter", "ms"): first / count * 1000,
        ("peak heap", "MB"): peak / 1e6,
        ("rewritten for one new chapter", "ms"): again * 1000,
        ("found unchanged", "ms"): unchanged * 1000,
        ("first search", "s"): indexing,
        ("next search", "ms"): searching * 1000,
    }


def main() -> None:
    for count in (500, 5000):
        runs = []
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as folder:
                runs.append(figures(count, Path(folder)))
        for name, unit in runs[0]:
            show(f"{count:,} chapters, {name}", (run[name, unit] for run in runs), unit)


if __name__ == "__main__":
    main()
