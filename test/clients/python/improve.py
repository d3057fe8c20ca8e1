import os
from io import BytesIO
from pathlib import Path

from chainyard_client import AuthenticatedClient, models
from chainyard_client.api.chains import put_alias
from chainyard_client.api.evaluation import (
    get_batch,
    get_optimization,
    list_batch_results,
    put_dataset,
    start_batch,
    start_optimization,
)
from chainyard_client.api.files import get_file_content, upload_file
from chainyard_client.api.knowledge import put_document, put_knowledge_base, search_knowledge
from chainyard_client.api.runs import give_feedback
from chainyard_client.types import File

client = AuthenticatedClient(os.environ["CHAINYARD_URL"], token=os.environ["CHAINYARD_API_KEY"])


def file(name):
    return File(payload=BytesIO(Path("files", name).read_bytes()))


print("uploaded cases", put_dataset.sync("greetings", client=client, body=file("greetings.csv")).cases)

job = {"chain": "greeter", "dataset": "greetings"}
batch = start_batch.sync(client=client, body=models.BatchRequest(**job))
batch = get_batch.sync(batch.id, client=client, wait_ms=60_000)
print("measured", batch.status, f"{batch.scores['match'].mean:.2f}")
result = list_batch_results.sync(batch.id, client=client).data[0]
print("scored", result.inputs["input"], result.text, f"{result.scores['match'].score:.2f}")

request = models.OptimizationRequest(**job, budget=models.Budget(max_model_calls=60))
optimization = get_optimization.sync(start_optimization.sync(client=client, body=request).id, client=client, wait_ms=60_000)
print("optimized", optimization.status, optimization.spec["type"])

feedback = give_feedback.sync(result.run_id, client=client, body=models.FeedbackRequest(score=0.25, comment="Curt"))
print("rated", feedback.score, feedback.comment)

split = models.AliasRequest(version=1, canary=models.Canary(version=2, percent=12.5))
canary = put_alias.sync("greeter", "prod", client=client, body=split).canary
print("canary", canary.version, canary.percent)

uploaded = upload_file.sync(client=client, body=file("returns.md"), name="returns.md")
print("downloaded", get_file_content.sync(uploaded.id, client=client).payload.read().decode().strip())

put_knowledge_base.sync("shop", client=client, body=models.KnowledgeSettings(embedding_model="none"))
put_document.sync("shop", "returns.md", client=client, body=file("returns.md"))
print("found", search_knowledge.sync("shop", client=client, body=models.SearchRequest(query="mugs")).data[0].content)
