"""A bare supervisor for the tests: it records one trial as a JSON request says, and prints what it read as JSON."""

import json
import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))

from ara_cli.reads.recorder import Recorder
from ara_cli.runner import process


def main(scope, argv, env, watch, out, cache):
    os.makedirs(out)
    env = os.environ | env | {"ARA_OUT": out, "ARA_CACHE": cache}
    recorder = Recorder(scope, out, cache)
    with open(f"{out}/../log.txt", "wb") as log:
        stop = process.Watch(None)
        ended = process.run(argv, scope["root"], env, (log, log), None, stop, int, watch, recorder.first_use)
    printed = Path(out, "../log.txt").read_text(errors="replace")
    return recorder.finish(ended.observation)._asdict() | {"status": ended.status, "printed": printed}


print(json.dumps(main(**json.loads(sys.stdin.read()))))
