"""Counts the test cases of a Bazel run from its build events, and names those that were skipped."""

import json
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def count_cases(report: Path, counts: Counter[str], skips: Counter[str]) -> None:
    for case in ElementTree.parse(report).iter("testcase"):
        skipped = case.find("skipped")
        if skipped is not None:
            skips[skipped.get("message", "").strip().splitlines()[-1]] += 1
        elif case.find("failure") is not None or case.find("error") is not None:
            counts["failed"] += 1
        else:
            counts["passed"] += 1


def main(events: Path) -> int:
    counts: Counter[str] = Counter()
    skips: Counter[str] = Counter()
    succeeded = False
    for event in map(json.loads, events.read_text().splitlines()):
        succeeded |= event.get("finished", {}).get("overallSuccess", False)
        for output in event.get("testResult", {}).get("testActionOutput", []):
            if output["name"] == "test.xml":
                count_cases(Path(unquote(urlparse(output["uri"]).path)), counts, skips)
    for reason, count in skips.items():
        print(f"{count} skipped: {reason}")
    # A target that didn't build has no cases to count.
    failed = max(counts["failed"], int(not succeeded))
    print(f"{counts['passed']} passed, {failed} failed, {skips.total()} skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
