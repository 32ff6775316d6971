"""An Inspect task that asks what examen asked."""

from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import match
from inspect_ai.solver import generate, system_message

SETTINGS = GenerateConfig(temperature=0, max_tokens=16)


@task
def psalms():
    """The questions in items.jsonl, each under the system prompt in system.txt."""
    return Task(
        dataset=json_dataset("items.jsonl"),
        solver=[system_message("system.txt"), generate()],
        scorer=match(),
        config=SETTINGS,
    )
