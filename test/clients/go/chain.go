package main

import (
	"fmt"

	"example/api"
)

func main() {
	client := connect()

	var priority int64 = 2
	inputs := api.Inputs{Ticket: "Charged twice", Priority: &priority, Customer: &api.InputsCustomer{Name: "Ada"}}
	run := must(client.RunChainWithResponse(ctx, nil, api.RunRequest{Inputs: inputs})).JSON200
	outputs := must(client.GetRunWithResponse(ctx, run.Id, nil)).JSON200.Outputs
	var team api.OutputsTeam = outputs.Team
	var score float64 = outputs.Score
	fmt.Println("ran", team, score, outputs.Tags[0], outputs.Contact.Email)

	fmt.Println("chatted", must(client.ChatWithResponse(ctx, nil, api.ChatRequest{Message: "Still broken"})).JSON200.Outputs.Team)

	priority = 9
	refused := must(client.RunChainWithResponse(ctx, nil, api.RunRequest{Inputs: inputs}))
	fmt.Println(refusal(refused.ApplicationproblemJSONDefault)...)
}
