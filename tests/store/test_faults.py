"""Faults that need a process of their own. benchmarks/faults.py has the longer runs."""

import os
import subprocess
import sys

import pytest

from intentry import Project
from tests.calls import labelled, project_with

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and permissions")

LABELLER = """
import sys
from intentry import Project, Selection
project = Project(sys.argv[1], author=sys.argv[2])
for utterance in range(int(sys.argv[3]), 1001, 2):
    project.labels.answer(Selection(utterances=[utterance], read=True), ["pay"])
    print(utterance, flush=True)
"""


def test_every_acknowledged_label_outlives_a_kill(location):
    with project_with(location, [f"call {n}" for n in range(1000)]) as project:
        project.intents.create("pay")
    commands = [
        [sys.executable, "-c", LABELLER, location, name, first] for name, first in (("odd", "1"), ("even", "2"))
    ]
    labellers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    acknowledged = {int(labeller.stdout.readline()) for labeller in labellers for _ in range(15)}
    for labeller in labellers:
        labeller.kill()
    for labeller in labellers:
        acknowledged |= set(map(int, labeller.stdout.read().split("\n")[:-1]))
        labeller.wait()
    with Project(location) as project:
        # Each may have committed one more that it did not live to acknowledge.
        assert acknowledged <= labelled(project).keys() and len(labelled(project)) <= len(acknowledged) + 2
