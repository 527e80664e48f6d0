"""Every lecture from a cold kernel, one after another."""

import time
from collections.abc import Iterator

import nbformat

from benchmarks.timing import Row, alone
from patrec.authoring import library, outputs


def rows() -> Iterator[Row]:
    times = {}
    for path in library.lecture_paths():
        notebook = nbformat.read(path, as_version=4)
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        start = time.perf_counter()
        outputs.execute(notebook)
        times[path.name[:2]] = time.perf_counter() - start
    quick = f"{sum(seconds < 15 for seconds in times.values())} under 15 s"
    yield alone(f"all {len(times)} lectures", sum(times.values()), quick)
    for number in sorted(times, key=times.__getitem__, reverse=True)[:3]:
        yield alone(f"lecture {number}", times[number], "among the three slowest")
