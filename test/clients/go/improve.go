package main

import (
	"fmt"
	"os"
	"strings"

	"example/api"
)

const binary = "application/octet-stream"

func file(name string) *os.File {
	return must(os.Open("files/" + name))
}

func main() {
	client := connect()
	dataset, wait, calls := "greetings", 60_000, 60

	cases := must(client.PutDatasetWithBodyWithResponse(ctx, dataset, nil, binary, file("greetings.csv"))).JSON201
	fmt.Println("uploaded cases", cases.Cases)

	measure := api.BatchRequest{Dataset: &dataset}
	measure.Chain.FromBatchRequestChain0("greeter")
	batch := must(client.StartBatchWithResponse(ctx, nil, measure)).JSON202
	batch = must(client.GetBatchWithResponse(ctx, batch.Id, &api.GetBatchParams{WaitMs: &wait})).JSON200
	fmt.Printf("measured %s %.2f\n", batch.Status, *batch.Scores["match"].Mean)
	result := must(client.ListBatchResultsWithResponse(ctx, batch.Id, nil)).JSON200.Data[0]
	fmt.Printf("scored %s %s %.2f\n", result.Inputs["input"], *result.Text, *result.Scores["match"].Score)

	optimize := api.OptimizationRequest{Dataset: dataset}
	optimize.Chain.FromOptimizationRequestChain0("greeter")
	optimize.Budget.MaxModelCalls = &calls
	id := must(client.StartOptimizationWithResponse(ctx, nil, optimize)).JSON202.Id
	optimization := must(client.GetOptimizationWithResponse(ctx, id, &api.GetOptimizationParams{WaitMs: &wait})).JSON200
	fmt.Println("optimized", optimization.Status, (*optimization.Spec)["type"])

	comment := "Curt"
	rating := api.FeedbackRequest{Comment: &comment}
	rating.Score.FromFeedbackRequestScore0(0.25)
	feedback := must(client.GiveFeedbackWithResponse(ctx, *result.RunId, nil, rating)).JSON200
	fmt.Println("rated", feedback.Score, *feedback.Comment)

	split := api.AliasRequest{Version: 1, Canary: &api.Canary{Version: 2, Percent: 12.5}}
	canary := must(client.PutAliasWithResponse(ctx, "greeter", "prod", nil, split)).JSON200.Canary
	fmt.Println("canary", canary.Version, canary.Percent)

	name, none := "returns.md", "none"
	uploaded := must(client.UploadFileWithBodyWithResponse(ctx, &api.UploadFileParams{Name: &name}, binary, file(name))).JSON201
	content := must(client.GetFileContentWithResponse(ctx, uploaded.Id, nil)).Body
	fmt.Println("downloaded", strings.TrimSpace(string(content)))

	must(client.PutKnowledgeBaseWithResponse(ctx, "shop", nil, api.KnowledgeSettings{EmbeddingModel: &none}))
	must(client.PutDocumentWithBodyWithResponse(ctx, "shop", name, nil, binary, file(name)))
	found := must(client.SearchKnowledgeWithResponse(ctx, "shop", nil, api.SearchRequest{Query: "mugs"})).JSON200
	fmt.Println("found", found.Data[0].Content)
}
