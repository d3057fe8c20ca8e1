import os

from chainyard_client import AuthenticatedClient
from chainyard_client.api.runs import chat, get_run, run_chain
from chainyard_client.models import ChatRequest, Inputs, InputsCustomer, OutputsTeam, RunRequest

client = AuthenticatedClient(os.environ["CHAINYARD_URL"], token=os.environ["CHAINYARD_API_KEY"])

inputs = Inputs(ticket="Charged twice", priority=2, customer=InputsCustomer(name="Ada"))
run = run_chain.sync(client=client, body=RunRequest(inputs=inputs))
outputs = get_run.sync(run.id, client=client).outputs
assert outputs.team is OutputsTeam.BILLING
print("ran", outputs.team.value, outputs.score, outputs.tags[0], outputs.contact.email)

print("chatted", chat.sync(client=client, body=ChatRequest(message="Still broken")).outputs.team.value)

problem = run_chain.sync(client=client, body=RunRequest(inputs=Inputs(ticket="", priority=9)))
print("refused", problem.status, problem.code, problem.errors[0].path)
