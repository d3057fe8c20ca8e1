"""The router of optimizing.mjs in DSPy, optimised by its random search. It reads the split and writes its results as JSON."""

import contextlib
import json
import os
import sys
import time
from typing import Literal

import dspy

given = json.load(sys.stdin)
training, validation, held_out = (
    [dspy.Example(message=case["inputs"]["input"], intent=case["expected"]).with_inputs("message") for case in given[part]]
    for part in ("training", "validation", "held_out")
)
labels = tuple(sorted({case.intent for case in training + validation + held_out}))


class Route(dspy.Signature):
    """Choose the one label that best fits the user's message."""

    message: str = dspy.InputField()
    intent: Literal[labels] = dspy.OutputField()


class SchemaModel(dspy.LM):
    """DSPy sends a schema only to models that it knows. With one, the server holds the answer to the labels, as it does for ours."""

    supports_response_schema = True
    supported_params = {"response_format", "temperature", "max_tokens"}


model = SchemaModel(
    f"openai/{os.environ['CHAINYARD_MODEL']}",
    api_base=os.environ["OPENAI_BASE_URL"],
    api_key=os.environ.get("OPENAI_API_KEY", "none"),
    # By default DSPy speaks the Responses API, on which llama.cpp ignores the schema.
    model_type="chat",
    temperature=0,
    max_tokens=60,
    cache=False,
)
dspy.configure(lm=model, adapter=dspy.JSONAdapter())


def is_right(case, prediction, trace=None):
    return case.intent == prediction.intent


# Each candidate runs the validation cases, and all but two first take about eight calls to bootstrap. Three are fixed ones.
candidates = (given["calls"] + 2 * 8) // (len(validation) + 8)
with contextlib.redirect_stdout(sys.stderr):
    search = dspy.BootstrapFewShotWithRandomSearch(
        is_right, num_candidate_programs=max(0, candidates - 3), num_threads=1, max_errors=1000
    )
    best = search.compile(dspy.Predict(Route), trainset=training, valset=validation)
    search_calls, started = len(model.history), time.time()
    results = dspy.Evaluate(devset=held_out, metric=is_right, num_threads=1, max_errors=1000)(best).results

# DSPy scores an error as 0, which would hand Chainyard a lead that it has not earned.
unanswered = sum("intent" not in prediction for _, prediction, _ in results)
if unanswered > len(results) / 10:
    sys.exit(f"DSPy got no usable answer for {unanswered} of {len(results)} held-out cases, so there is nothing to compare.")

calls = model.history[search_calls:]
after = {
    "scores": [float(score) for _, _, score in results],
    "failed": unanswered,
    "calls": len(calls),
    "tokens": sum(call["usage"]["total_tokens"] for call in calls),
    "seconds": time.time() - started,
}
json.dump({"version": dspy.__version__, "search_calls": search_calls, "after": after}, sys.stdout)
