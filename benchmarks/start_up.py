"""What it costs to import the package and to print the command's help, each as a whole process.

python -m benchmarks.start_up [RUNS]
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    'python -c "import webagent"': [sys.executable, "-c", "import webagent"],
    "webagent --help": [str(Path(sys.executable).with_name("webagent")), "--help"],
}


def timed(command: list[str]) -> tuple[float, float]:
    """The seconds of processor time, and those that passed."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started


def main(runs: int = 11) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
    rounds = [[timed(command) for command in COMMANDS.values()] for _ in range(runs + 1)][1:]
    print("| Command | Processor time | Elapsed |\n| --- | ---: | ---: |")
    for name, found in zip(COMMANDS, zip(*rounds, strict=True), strict=True):
        used, elapsed = map(median, zip(*found, strict=True))
        print(f"| `{name}` | {used:.2f} s | {elapsed:.2f} s |")
    print(f"\nLoad average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
