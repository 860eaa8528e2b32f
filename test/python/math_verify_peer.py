"""Math-Verify's side of the math benchmark.

Each line of stdin is a JSON list of [reference, reply] pairs. Each line of stdout gives the verdicts and their time.
"""

import json
import logging
import sys
import time

from math_verify import parse, verify


def judge(reference: str, reply: str) -> bool:
    # Math-Verify reads LaTeX only between delimiters.
    delimited = reference if "$" in reference.replace("\\$", "") else f"${reference}$"
    return bool(verify(parse(delimited), parse(reply)))


def main() -> None:
    logging.disable(logging.CRITICAL)
    for line in sys.stdin:
        rows: list[list[str]] = json.loads(line)
        began, cpu_began = time.perf_counter(), time.process_time()
        verdicts = [judge(reference, reply) for reference, reply in rows]
        seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
        print(json.dumps({"verdicts": verdicts, "seconds": seconds, "cpuSeconds": cpu_seconds}), flush=True)


if __name__ == "__main__":
    main()
