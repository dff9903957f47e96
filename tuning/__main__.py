"""Rebuilds the adapter that ships in the package."""

import argparse
import logging
import random
from pathlib import Path

import torch
from safetensors.torch import save_file

from benchmarks.harness import ROOT
from tuning.bert import Bert
from tuning.corpus import public_domains, written_domains
from tuning.training import Settings, train

SHIPPED = ROOT / "src" / "intentry" / "text" / "encoders" / "intent_adapter.safetensors"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tuning", description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="by default, over the shipped adapter")
    parser.add_argument("--seed", type=int, default=Settings.seed)
    parser.add_argument("--steps", type=int, default=Settings.steps)
    arguments = parser.parse_args()
    settings = Settings(seed=arguments.seed, steps=arguments.steps)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tuning").setLevel(logging.INFO)

    torch.set_num_threads(1)  # the order of a sum, and so the last digits, would depend on the number of cores
    written = written_domains()
    stories = tuple(story for domain in written for story in domain.stories)
    public = public_domains(stories, random.Random(settings.seed))
    save_file(train(Bert.download(), [written, public], settings), arguments.output)
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
