package hosts

import (
	"encoding/json"
	"fmt"
	"strings"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text) // strings always encode
	return string(quoted)
}

// content is the text of a value that is either a string or a list of blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(c)) == nil {
		return nil
	}
	var blocks []struct{ Text string }
	err := json.Unmarshal(data, &blocks)
	for _, block := range blocks {
		*c += content(block.Text)
	}
	return err
}

// anthropic is Anthropic's Messages API.
type anthropic struct{}

func (anthropic) asks(path string) bool { return path == "/v1/messages" }

func (anthropic) read(body []byte) (results []string, offersTools bool, err error) {
	var request struct {
		Tools    []json.RawMessage
		Messages []struct{ Content json.RawMessage }
	}
	err = json.Unmarshal(body, &request)
	for _, message := range request.Messages {
		var blocks []struct {
			Type    string
			Content content
		}
		_ = json.Unmarshal(message.Content, &blocks) // a plain string holds no result
		for _, block := range blocks {
			if block.Type == "tool_result" {
				results = append(results, string(block.Content))
			}
		}
	}
	return results, len(request.Tools) > 0, err
}

func (anthropic) events(id string, c *call) []string {
	const usage = `"usage": {"input_tokens": 10, "output_tokens": 1}`
	block, delta, stop := `{"type": "text", "text": ""}`, fmt.Sprintf(`{"type": "text_delta", "text": %q}`, lastWords), "end_turn"
	if c != nil {
		block = fmt.Sprintf(`{"type": "tool_use", "id": %q, "name": %q, "input": {}}`, id, c.name)
		delta, stop = fmt.Sprintf(`{"type": "input_json_delta", "partial_json": %s}`, quote(c.input)), "tool_use"
	}
	return []string{
		fmt.Sprintf(`{"type": "message_start", "message": {"id": %q, "type": "message", "role": "assistant", "model": "scripted", "content": [], %s}}`, id, usage),
		fmt.Sprintf(`{"type": "content_block_start", "index": 0, "content_block": %s}`, block),
		fmt.Sprintf(`{"type": "content_block_delta", "index": 0, "delta": %s}`, delta),
		`{"type": "content_block_stop", "index": 0}`,
		fmt.Sprintf(`{"type": "message_delta", "delta": {"stop_reason": %q}, %s}`, stop, usage),
		`{"type": "message_stop"}`,
	}
}

// responses is OpenAI's Responses API.
type responses struct{}

func (responses) asks(path string) bool { return path == "/v1/responses" }

func (responses) read(body []byte) (results []string, offersTools bool, err error) {
	var request struct {
		Text  struct{ Format json.RawMessage }
		Tools []json.RawMessage
		Input []struct {
			Type   string
			Output content
			Tools  []json.RawMessage
		}
	}
	err = json.Unmarshal(body, &request)
	offersTools = len(request.Tools) > 0
	for _, item := range request.Input {
		offersTools = offersTools || len(item.Tools) > 0
		if strings.HasSuffix(item.Type, "_output") {
			results = append(results, string(item.Output))
		}
	}
	// Codex offers tools even when it wants a title, which it asks for in a format.
	return results, offersTools && request.Text.Format == nil, err
}

func (responses) events(id string, c *call) []string {
	var item string
	switch {
	case c == nil:
		item = fmt.Sprintf(`"type": "message", "id": %q, "role": "assistant", "content": [{"type": "output_text", "text": %q}]`, id, lastWords)
	case c.kind == searchCall:
		item = fmt.Sprintf(`"type": "tool_search_call", "call_id": %q, "execution": "client", "arguments": %s`, id, c.input)
	case c.kind == scriptCall:
		item = fmt.Sprintf(`"type": "custom_tool_call", "call_id": %q, "name": %q, "input": %s`, id, c.name, quote(c.input))
	default:
		item = fmt.Sprintf(`"type": "function_call", "call_id": %q, "namespace": %q, "name": %q, "arguments": %s`, id, c.namespace, c.name, quote(c.input))
	}
	return []string{
		fmt.Sprintf(`{"type": "response.created", "response": {"id": %q}}`, id),
		fmt.Sprintf(`{"type": "response.output_item.done", "item": {%s}}`, item),
		fmt.Sprintf(`{"type": "response.completed", "response": {"id": %q, "usage": {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}}}`, id),
	}
}

// chat is OpenAI's Chat Completions API.
type chat struct{}

func (chat) asks(path string) bool { return path == "/v1/chat/completions" }

func (chat) read(body []byte) (results []string, offersTools bool, err error) {
	var request struct {
		Tools    []json.RawMessage
		Messages []struct {
			Role    string
			Content content
		}
	}
	err = json.Unmarshal(body, &request)
	for _, message := range request.Messages {
		if message.Role == "tool" {
			results = append(results, string(message.Content))
		}
	}
	return results, len(request.Tools) > 0, err
}

func (chat) events(id string, c *call) []string {
	const chunk = `{"id": %q, "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": [{"index": 0, %s}]}`
	delta, stop := fmt.Sprintf(`"content": %q`, lastWords), "stop"
	if c != nil {
		delta = fmt.Sprintf(`"tool_calls": [{"index": 0, "id": %q, "type": "function", "function": {"name": %q, "arguments": %s}}]`, id, c.name, quote(c.input))
		stop = "tool_calls"
	}
	return []string{
		fmt.Sprintf(chunk, id, `"delta": {"role": "assistant", `+delta+`}`),
		fmt.Sprintf(chunk, id, `"delta": {}, "finish_reason": `+quote(stop)),
		"[DONE]",
	}
}

// gemini is Google's Gemini API.
type gemini struct{}

func (gemini) asks(path string) bool { return strings.HasSuffix(path, ":streamGenerateContent") }

func (gemini) read(body []byte) (results []string, offersTools bool, err error) {
	var request struct {
		Tools    []json.RawMessage
		Contents []struct {
			Parts []struct {
				FunctionResponse *struct {
					Response struct{ Output, Error content }
				}
			}
		}
	}
	err = json.Unmarshal(body, &request)
	for _, turn := range request.Contents {
		for _, part := range turn.Parts {
			if answer := part.FunctionResponse; answer != nil {
				results = append(results, string(answer.Response.Output+answer.Response.Error))
			}
		}
	}
	return results, len(request.Tools) > 0, err
}

func (gemini) events(_ string, c *call) []string {
	part := fmt.Sprintf(`{"text": %q}`, lastWords)
	if c != nil {
		part = fmt.Sprintf(`{"functionCall": {"name": %q, "args": %s}}`, c.name, c.input)
	}
	return []string{fmt.Sprintf(`{"candidates": [{"content": {"role": "model", "parts": [%s]}, "finishReason": "STOP"}],
		"usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 11}}`, part)}
}
