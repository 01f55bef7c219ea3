// The official TypeScript client does the main job: read, send once, and export.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import test from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { binary, call, confirm, serveHTTP } from "./wamcp.js";

async function mainJob(t, transport, read) {
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(transport);
  t.after(() => client.close());
  await client.listTools(); // from here on the client checks each result against its schema
  assert.equal((await call(client, "status")).connection, "connected");

  const week = await call(client, "get_messages", { selector: "ana lima", period: "últimos 7 dias" });
  assert.ok(week.messages.length > 0 && week.coverage.complete);

  const text = "Chego às 15h 🎂";
  const action = await call(client, "send_message", { selector: "Ana Lima", text });
  assert.deepEqual([action.status, action.preview], ["pending_confirmation", text]);
  const [first, second] = [await confirm(client, action), await confirm(client, action)];
  assert.deepEqual([first.status, Boolean(first.replayed), second.status, second.replayed], ["sent", false, "sent", true]);
  const { messages } = await call(client, "get_messages", { chat_id: action.target.chat_id });
  assert.equal(messages.filter((message) => message.text === text).length, 1);

  assert.ok((await call(client, "list_chats", { view: "awaiting_reply" })).chats.length > 0);
  assert.equal((await call(client, "send_message", { selector: "Ana Lima", text: "E mais isto" })).needs_approval, true);

  for (const format of ["json", "pdf"]) {
    let job = await call(client, "get_chat", { selector: "condominio", period: "últimos 30 dias", format });
    while (job.status === "running") job = await call(client, "jobs", { op: "wait", job_id: job.job_id });
    assert.deepEqual([job.status, job.coverage.complete], ["done", true]);
    const content = await read(job.files[0]);
    assert.equal(createHash("sha256").update(content).digest("hex"), job.files[0].sha256);
    if (format === "json") assert.equal(JSON.parse(content).messages.length, job.message_count);
  }

  const refused = await client.callTool({ name: "whatsapp_get_messages", arguments: { request: { selector: "ninguém" } } });
  assert.deepEqual([refused.isError, refused.structuredContent.error.code], [true, "not_found"]);
}

test("the main job over stdio", (t) =>
  mainJob(t, new StdioClientTransport({ command: binary, args: ["serve", "--sandbox"] }), (file) => readFile(file.path)));

test("the main job over HTTP", async (t) => {
  const { url, token } = await serveHTTP(t);
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers: { Authorization: `Bearer ${token}` } } });
  await mainJob(t, transport, async (file) => Buffer.from(await (await fetch(file.url)).arrayBuffer()));
});
