"""The cases in the file that CASES names, as a task for Inspect."""

import os

from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import includes


@task
def cases() -> Task:
    return Task(json_dataset(os.environ["CASES"], FieldSpec(input="question", target="expected")), scorer=includes())
