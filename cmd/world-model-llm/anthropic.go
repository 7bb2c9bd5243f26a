package main

import (
	"context"
	"errors"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// maxTokens leaves room for a model that thinks first.
const maxTokens = 8000

func askAnthropic(ctx context.Context, q question) reply {
	// Unlike NewClient, a service takes no key, URL, header or profile from the environment.
	options := []option.RequestOption{
		option.WithBaseURL(q.URL), option.WithHTTPClient(client()), option.WithMaxRetries(0), option.WithRequestTimeout(q.Timeout), option.WithoutOpenTelemetry(),
	}
	if q.Key != "" {
		options = append(options, option.WithAPIKey(q.Key))
	}
	params := anthropic.MessageNewParams{
		Model: q.Model, MaxTokens: maxTokens, System: []anthropic.TextBlockParam{{Text: q.System}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(q.Text))},
	}
	if q.Schema != nil {
		params.OutputConfig.Format.Schema = q.Schema
	}
	service := anthropic.NewMessageService(options...)
	message, err := service.New(ctx, params)
	if failed, ok := errors.AsType[*anthropic.Error](err); ok {
		return httpError(failed.StatusCode, failed.Message)
	}
	switch {
	case err != nil:
		return reply{Error: err.Error()}
	case message == nil || message.StopReason == "":
		return reply{Error: "its response is no message of the Anthropic API"}
	case message.StopReason == anthropic.StopReasonRefusal:
		return reply{Unusable: "it declined to answer"}
	case message.StopReason != anthropic.StopReasonEndTurn:
		return reply{Unusable: "its answer was cut short"}
	}
	var answer reply
	for _, block := range message.Content {
		answer.Text += block.Text // only a block of text has any
	}
	return answer
}
