import os

from chainyard_client import AuthenticatedClient
from chainyard_client.api.chains import put_chain
from chainyard_client.api.keys import create_key
from chainyard_client.api.runs import chat, get_usage, run_chain
from chainyard_client.models import ChatRequest, KeyRequest, RunRequest, RunRequestInputs, Spec
from stream import stream

client = AuthenticatedClient(os.environ["CHAINYARD_URL"], token=os.environ["CHAINYARD_API_KEY"])

stored = put_chain.sync("greeter", client=client, body=Spec.from_dict({"type": "llm", "prompt": "Greet {{input}}"}))
print("stored", stored.name, stored.version)

run = run_chain.sync("greeter", client=client, body=RunRequest(inputs=RunRequestInputs.from_dict({"input": "Ada"})))
print("ran", run.status, run.text)

first = chat.sync("greeter", client=client, body=ChatRequest(message="Bo"))
second = chat.sync("greeter", client=client, body=ChatRequest(message="Cy", conversation_id=first.conversation_id))
print("chatted", second.text)

problem = put_chain.sync("greeter", client=client, body=Spec.from_dict({"type": "llm", "promt": ""}))
print("refused", problem.status, problem.code, problem.errors[0].path)

print("made a key", create_key.sync(client=client, body=KeyRequest(name="web")).name)
print("counted", get_usage.sync(client=client, chain="greeter").data[0].runs)

print("\nstreamed", stream(client, "greeter", {"input": "Di"}).status)
