package main

import (
	"context"
	"errors"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// askOpenAI sets no limit on tokens, since servers disagree on its name. The timeout bounds the answer.
func askOpenAI(ctx context.Context, q question) reply {
	// Unlike NewClient, a service takes no key, URL or header from the environment.
	options := []option.RequestOption{option.WithBaseURL(q.URL), option.WithHTTPClient(client()), option.WithMaxRetries(0)}
	if q.Key != "" {
		options = append(options, option.WithAPIKey(q.Key))
	}
	params := openai.ChatCompletionNewParams{
		Model: q.Model, Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(q.System), openai.UserMessage(q.Text)},
	}
	if q.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
			JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "rules", Schema: q.Schema, Strict: openai.Bool(true)},
		}
	}
	service := openai.NewChatCompletionService(options...)
	var response *http.Response
	completion, err := service.New(ctx, params, option.WithResponseInto(&response))
	if failed, ok := errors.AsType[*openai.Error](err); ok {
		return httpError(failed.StatusCode, failed.Message)
	}
	if response != nil && response.StatusCode >= http.StatusBadRequest { // with a body that is not the API's, such as a gateway's page
		return httpError(response.StatusCode, "")
	}
	if err != nil {
		return reply{Error: err.Error()}
	}
	if completion == nil || len(completion.Choices) == 0 {
		return reply{Error: "its response is no chat completion of the OpenAI API"}
	}
	switch choice := completion.Choices[0]; {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return reply{Unusable: "it declined to answer"}
	case choice.FinishReason == "length":
		return reply{Unusable: "its answer was cut short"}
	default:
		return reply{Text: choice.Message.Content}
	}
}
