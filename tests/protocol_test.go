package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestToolsAreDescribedTruly(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	c := w.serve()
	w.contains("the instructions", c.session.InitializeResult().Instructions, "untrusted")
	writers := []string{"whatsapp_get_chat", "whatsapp_jobs", "whatsapp_send_message", "whatsapp_settings"}
	for _, name := range append([]string{
		"whatsapp_status", "whatsapp_list_chats", "whatsapp_find", "whatsapp_get_contact", "whatsapp_get_chat_info",
		"whatsapp_get_message", "whatsapp_get_messages", "whatsapp_get_media",
	}, writers...) {
		if c.tools[name] == nil {
			t.Fatalf("%s is not among %v", name, slices.Sorted(maps.Keys(c.tools)))
		}
	}
	unportable := regexp.MustCompile(`"\$ref"|"\$defs"|"anyOf"|"oneOf"|"type":\[|"items":true`)
	for name, tool := range c.tools {
		w.equal(name+" is read-only", tool.Annotations.ReadOnlyHint, !slices.Contains(writers, name))
		input, err := json.Marshal(tool.InputSchema)
		w.ok(err)
		output, err := json.Marshal(tool.OutputSchema)
		w.ok(err)
		w.equal("what hosts mishandle in "+name, unportable.FindString(string(input)+string(output)), "")
		if len(input) > 4000 {
			t.Errorf("the input schema of %s has %d bytes, and Codex drops descriptions past about 4,000", name, len(input))
		}
	}
	w.equal("the send tool with --read-only", w.serve("--read-only").tools["whatsapp_send_message"] != nil, false)
}

// TestOldClientsGetNothingButProtocol speaks the 2024 protocol by hand while a message
// fails to decrypt, which libsignal would report on stdout.
func TestOldClientsGetNothingButProtocol(t *testing.T) {
	w, c := linked(t)
	c.close()
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "segredo do teste", Corrupt: true})
	server := w.start("serve", "--verbose")
	type response struct {
		JSONRPC string
		Result  struct {
			ProtocolVersion string
			Content         []struct{ Text string }
		}
	}
	fmt.Fprintln(server.stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"old","version":"1"}}}`)
	w.equal("version", as[response](w, server.line()).Result.ProtocolVersion, "2024-11-05")
	fmt.Fprintln(server.stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	id := 1
	w.eventually("the message", func() bool {
		id++
		fmt.Fprintf(server.stdin, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"whatsapp_find","arguments":{"request":{"query":"segredo do teste"}}}}`+"\n", id)
		return len(as[result](w, as[response](w, server.line()).Result.Content[0].Text).Messages) == 1
	})
	server.stdin.Close()
	rest, err := io.ReadAll(server.stdout)
	w.ok(err)
	w.equal("further output", string(rest), "")
	w.equal("exit status", server.wait(), 0)
	if logs := server.stderr.String(); !strings.Contains(logs, "decrypting") || strings.Contains(logs, "segredo") || address.MatchString(logs) {
		t.Errorf("the log should tell of the failure, with no text and no address:\n%s", logs)
	}
}
