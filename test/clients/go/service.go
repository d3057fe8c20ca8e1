package main

import (
	"fmt"

	"example/api"
)

func main() {
	client := connect()

	stored := must(client.PutChainWithResponse(ctx, "greeter", nil, api.Spec{"type": "llm", "prompt": "Greet {{input}}"}))
	fmt.Println("stored", stored.JSON201.Name, stored.JSON201.Version)

	inputs := map[string]any{"input": "Ada"}
	run := must(client.RunChainWithResponse(ctx, "greeter", nil, api.RunRequest{Inputs: &inputs})).JSON200
	fmt.Println("ran", run.Status, *run.Text)

	first := must(client.ChatWithResponse(ctx, "greeter", nil, api.ChatRequest{Message: "Bo"})).JSON200
	followUp := api.ChatRequest{Message: "Cy", ConversationId: first.ConversationId}
	fmt.Println("chatted", *must(client.ChatWithResponse(ctx, "greeter", nil, followUp)).JSON200.Text)

	refused := must(client.PutChainWithResponse(ctx, "greeter", nil, api.Spec{"type": "llm", "promt": ""}))
	fmt.Println(refusal(refused.ApplicationproblemJSONDefault)...)

	name, chain := "web", "greeter"
	fmt.Println("made a key", *must(client.CreateKeyWithResponse(ctx, nil, api.KeyRequest{Name: &name})).JSON201.Name)
	fmt.Println("counted", must(client.GetUsageWithResponse(ctx, &api.GetUsageParams{Chain: &chain})).JSON200.Data[0].Runs)

	fmt.Println("\nstreamed", must(stream(ctx, client, "greeter", map[string]any{"input": "Di"})).Status)
}
