// Package hosts runs real assistants against a scripted model, so that a test can call wamcp's tools
// through them and see what the model would see. The tests are in ../hosts_test.go; ./run installs
// the assistants and runs those.
package hosts

import (
	"fmt"
	"runtime"
)

// key opens nothing: the scripted model takes any.
const key = "dummy-key-for-the-scripted-model"

// Host is an assistant, and how to point it at a scripted model.
type Host struct {
	// Name is the test's, and Client is the one that wamcp setup takes.
	Name, Client string

	// program is a path in node_modules.
	program string
	// headless and interactive are the arguments of one turn, with the permissions that a user gives it.
	headless, interactive []string
	// prepare returns the variables, and the files by their path in the home folder, of a user who has
	// signed in, trusts the work folder and has no MCP server yet.
	prepare func(modelURL, work string) (env []string, files map[string]string)
	dialect dialect
	// search finds wamcp's tools, where they are hidden until the model asks.
	search *call
	// address turns a tool's name and arguments into the call that the model makes.
	address func(tool, arguments string) call
}

// arch is the processor as npm names it.
var arch = map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]

func prefixed(namespace, prefix string) func(tool, arguments string) call {
	return func(tool, arguments string) call {
		return call{namespace: namespace, name: prefix + tool, input: arguments}
	}
}

// ClaudeCode is Anthropic's.
var ClaudeCode = Host{
	Name: "claude-code", Client: "claude-code", program: "@anthropic-ai/claude-code-linux-" + arch + "/claude",
	headless:    []string{"-p", "go", "--allowedTools", "mcp__wamcp"},
	interactive: []string{"go", "--permission-mode", "default", "--allowedTools", "mcp__wamcp"},
	dialect:     anthropic{}, address: prefixed("", "mcp__wamcp__"),
	search: &call{name: "ToolSearch", input: `{"query": "+wamcp", "max_results": 20}`},
	prepare: func(modelURL, work string) ([]string, map[string]string) {
		env := []string{"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=" + key, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_TMPDIR=" + work}
		return env, map[string]string{".claude.json": fmt.Sprintf(
			`{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": [%q]}, "projects": {%q: {"hasTrustDialogAccepted": true}}}`,
			key[len(key)-20:], work)}
	},
}

// allowSending is how a user lets Codex call the send tool unasked. Without it, codex exec refuses that tool.
const allowSending = `--config=mcp_servers.wamcp.tools.whatsapp_send_message.approval_mode="approve"`

// Codex is OpenAI's, with its default model, which calls tools from JavaScript. Printing a whole
// result there, as this does, gives both its copies: the worst case for the size of a page.
var Codex = codex("codex", "", nil, func(tool, arguments string) call {
	script := fmt.Sprintf("// @exec: {\"yield_time_ms\": %d}\ntext(await tools.mcp__wamcp__%s(%s))", patience.Milliseconds(), tool, arguments)
	return call{kind: scriptCall, name: "exec", input: script}
})

// CodexWithFunctions is Codex with a model that calls tools directly.
var CodexWithFunctions = codex("codex-functions", `model = "gpt-5.5"`,
	&call{kind: searchCall, input: `{"query": "whatsapp", "limit": 20}`}, prefixed("mcp__wamcp", ""))

const codexConfig = `%s
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"

[projects.%q]
trust_level = "trusted"
`

func codex(name, modelLine string, search *call, address func(tool, arguments string) call) Host {
	return Host{
		Name: name, Client: "codex", program: "@openai/codex/bin/codex.js",
		headless:    []string{"exec", "--skip-git-repo-check", allowSending, "go"},
		interactive: []string{allowSending, "go"},
		dialect:     responses{}, search: search, address: address,
		prepare: func(modelURL, work string) ([]string, map[string]string) {
			return []string{"SCRIPTED_KEY=" + key}, map[string]string{".codex/config.toml": fmt.Sprintf(codexConfig, modelLine, modelURL, work)}
		},
	}
}

// Gemini CLI hides SSL_CERT_FILE from servers unless it is allowed, as anybody whose proxy has a certificate of its own must do.
const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}, "environmentVariableRedaction": {"allowed": ["SSL_CERT_FILE"]}},
  "model": {"name": "gemini-2.5-pro"},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`

// Gemini is Google's Gemini CLI.
var Gemini = Host{
	Name: "gemini-cli", Client: "gemini-cli", program: "@google/gemini-cli/bundle/gemini.js",
	headless: []string{"--yolo", "-p", "go"},
	dialect:  gemini{}, address: prefixed("", "mcp_wamcp_"),
	prepare: func(modelURL, work string) ([]string, map[string]string) {
		return []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=" + key}, map[string]string{
			".gemini/settings.json":       geminiSettings,
			".gemini/trustedFolders.json": fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, work),
		}
	},
}

const opencodeConfig = `{
  "model": "scripted/m",
  "provider": {"scripted": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "%s/v1", "apiKey": %q},
    "models": {"m": {"tool_call": true}}
  }}
}`

// Opencode is opencode.
var Opencode = Host{
	Name: "opencode", Client: "opencode", program: "opencode-linux-" + arch + "/bin/opencode",
	headless: []string{"run", "go"},
	dialect:  chat{}, address: prefixed("", "wamcp_"),
	prepare: func(modelURL, _ string) ([]string, map[string]string) {
		env := []string{"npm_config_offline=true"}
		for _, download := range []string{"MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
			env = append(env, "OPENCODE_DISABLE_"+download+"=1")
		}
		return env, map[string]string{".config/opencode/opencode.json": fmt.Sprintf(opencodeConfig, modelURL, key)}
	},
}
