// What wamcp costs of a model's context. The tokenizer is OpenAI's o200k, so for other models these are estimates.
import assert from "node:assert/strict";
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
