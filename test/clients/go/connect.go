package main

import (
	"context"
	"net/http"
	"os"

	"example/api"
)

var ctx = context.Background()

func connect() *api.ClientWithResponses {
	authorize := func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+os.Getenv("CHAINYARD_API_KEY"))
		return nil
	}
	return must(api.NewClientWithResponses(os.Getenv("CHAINYARD_URL"), api.WithRequestEditorFn(authorize)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func refusal(problem *api.Problem) []any {
	return []any{"refused", problem.Status, problem.Code, (*problem.Errors)[0].Path}
}
