package tools

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/text"
)

var commonPeriods = []string{
	"hoje", "ontem", "esta semana", "semana passada", "fim de semana", "este mês", "mês passado", "últimas 24 horas", "últimos 7 dias", "últimos 30 dias",
}

// complete suggests values for the period of a prompt.
func complete(_ context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	values, typed := []string{}, request.Params.Argument
	for _, period := range commonPeriods {
		if typed.Name == "period" && strings.HasPrefix(text.Fold(period), text.Fold(typed.Value)) {
			values = append(values, period)
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values, Total: len(values)}}, nil
}
