// What wamcp costs of a model's context. The tokenizer is OpenAI's o200k, so for other models these are estimates.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

import { binary, call } from "./wamcp.js";

const tokensOf = (value) => countTokens(JSON.stringify(value));

test("tools and messages keep to their budgets of tokens", async (t) => {
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["serve", "--sandbox", "--timezone", "America/Sao_Paulo"] }));
  t.after(() => client.close());

  const { tools } = await client.listTools();
  const definitions = tokensOf(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
  const { messages } = await call(client, "get_messages", { selector: "condominio", limit: 500 });
  const texts = messages.filter((message) => message.type === "text" && !message.reply_to && !message.reactions);
  const row = tokensOf(texts.map((message) => ({ ...message, text: "" }))) / texts.length;
  t.diagnostic(`${definitions} for ${tools.length} tools; ${row.toFixed(1)} beyond the text for each of ${texts.length} messages`);
  assert.ok(definitions <= 5000, `${definitions} tokens of definitions`);
  assert.ok(row <= 70, `${row} tokens a row`); // IDs are random, and move this by a few
});

// The Go test does the jobs on an invented account, which only it can give the sandbox, and saves the answers.
test("everyday jobs keep to their budgets of tokens", { skip: process.platform !== "linux" }, (t) => {
  const folder = mkdtempSync(join(tmpdir(), "wamcp-cost-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "jobs.json");
  const go = ["test", "..", "-vet=off", "-run", "^TestEverydayJobsAreCheap$", "-cost-answers", file];
  execFileSync("go", go, { cwd: import.meta.dirname, encoding: "utf8" });

  const sum = (texts) => texts.reduce((total, text) => total + countTokens(text), 0);
  const jobs = JSON.parse(readFileSync(file, "utf8"));
  assert.notEqual(jobs.length, 0);
  for (const { name, answers, texts, budget, o200k = budget } of jobs) {
    const transcripts = () => answers.map((answer) => JSON.stringify(JSON.parse(answer).text));
    const tokens = texts ? (sum(transcripts()) - sum(texts)) / texts.length : sum(answers);
    t.diagnostic(`${name}: ${tokens.toFixed(texts ? 1 : 0)} tokens, from ${answers.length} calls`);
    assert.ok(!o200k || tokens <= o200k, `${name}: ${tokens} tokens`);
  }
});
