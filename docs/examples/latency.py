"""Time a look-up in a list and in a set."""

import json
import timeit

items = list(range(20_000))
containers = {"list_us": items, "set_us": set(items)}
timings = {name: min(timeit.repeat("-1 in c", globals={"c": c}, number=20)) / 20e-6 for name, c in containers.items()}
with open("timings.json", "w") as file:
    json.dump(timings, file)
