"""Time the whole report beside the baseline script, in turn, on tables of several sizes.

    python -m benchmarks.report_speed BENCH [--rows N ...] [--repeats N] [--seed N]

"Cold" is a whole process. "Warm" is a call in a process that has made a report before, as on a second click.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import cold, compile_package, parser_for
from benchmarks.workloads import TARGET

WARM = """
import sys, time
from pathlib import Path
bench, small, data, target, out = sys.argv[1:]
sys.path.append(bench)
from {module} import report
report(Path(small), target, Path(out))
start = time.perf_counter()
report(Path(data), target, Path(out))
print(time.perf_counter() - start)
"""


def warm(module: str, *arguments: object) -> float:
    command = [sys.executable, "-Wignore", "-c", WARM.format(module=module), *map(str, arguments)]
    return float(subprocess.check_output(command))


def race(bench: Path, small: Path, data: Path, out: str) -> list[float]:
    return [
        *cold(bench / "peer_report.py", data, TARGET, out),
        *cold("-m", "nb_xl", "report", data, "--target", TARGET, "--out", out),
        *(warm(module, bench, small, data, TARGET, out) for module in ("peer_report", "nb_xl")),
    ]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    compile_package()
    print("| rows | cold, s | times faster | warm, s | times faster | peak MB |\n" + "| ---: " * 6 + "|")
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as scratch:
            small, data = Path(scratch, "small.xlsx"), Path(scratch, "data.xlsx")
            for path, size in ((small, 500), (data, rows)):
                cold(arguments.bench / "make_table.py", size, path, "--seed", arguments.seed)
            runs = [race(arguments.bench, small, data, scratch) for _ in range(arguments.repeats)]
        their_cold, their_memory, our_cold, our_memory, their_warm, our_warm = map(
            statistics.median, zip(*runs, strict=True)
        )
        print(
            f"| {rows:,} | {our_cold:.2f} ({their_cold:.2f}) | {their_cold / our_cold:.1f} "
            f"| {our_warm:.2f} ({their_warm:.2f}) | {their_warm / our_warm:.1f} "
            f"| {our_memory:.0f} ({their_memory:.0f}) |",
            flush=True,
        )


if __name__ == "__main__":
    main()
