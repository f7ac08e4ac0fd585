"""Fit a line by stochastic gradient descent, configured by Hydra."""

import csv
import random

import hydra
from hydra.core.hydra_config import HydraConfig


@hydra.main(config_path="conf", config_name="config", version_base=None)
def main(config):
    rng, slope = random.Random(config.seed), 0.0
    with open(f"{HydraConfig.get().runtime.output_dir}/metrics.csv", "w", newline="") as file:
        log = csv.writer(file)
        log.writerow(["step", "val/error"])
        for step in range(config.steps):
            x = rng.gauss(0, 1)
            slope -= config.optimiser.rate * (slope * x - (3 * x + rng.gauss(0, 0.1))) * x
            log.writerow([step, abs(slope - 3)])


if __name__ == "__main__":
    main()
