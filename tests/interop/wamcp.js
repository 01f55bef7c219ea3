// Starts `wamcp serve --sandbox` for a test. Everything here stays on loopback.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const binary = process.env.WAMCP ?? assert.fail("start these tests with ./run");

/** Serves the sandbox over HTTP until the test ends. `run` runs a command on its throwaway profile. */
export async function serveHTTP(t, ...flags) {
  const token = randomBytes(24).toString("hex");
  const folder = mkdtempSync(join(tmpdir(), "wamcp-interop-"));
  const env = { ...process.env, TMPDIR: folder, WHATSAPP_MCP_HTTP_TOKEN: token };
  const server = spawn(binary, ["serve", "--sandbox", "--http", "0", ...flags], { env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "close");
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  t.after(async () => {
    server.kill();
    const [status] = await exited;
    rmSync(folder, { recursive: true });
    assert.equal(status, 0, log);
  });
  for await (const line of createInterface(server.stdout)) {
    const dataDir = join(folder, readdirSync(folder).find((name) => name.startsWith("wamcp-sandbox-")));
    const run = (args, input) => execFileSync(binary, ["--data-dir", dataDir, ...args], { input, encoding: "utf8" });
    return { url: new URL(line), token, run };
  }
  assert.fail(`wamcp did not start: ${log}`);
}

/** Listens on a free port until the test ends, and returns its origin. */
export async function listen(t, handler) {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  server.keepAliveTimeout = 0; // on a busy machine, closing an idle connection races with the client's next request
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Passes a request to wamcp's port as a reverse proxy does, with its Host and Origin kept. */
export function forward(request, response, port, extraHeaders = {}) {
  const options = { host: "127.0.0.1", port, method: request.method, path: request.url, headers: { ...request.headers, ...extraHeaders } };
  const upstream = http.request({ ...options, agent: false }, (answer) => {
    response.writeHead(answer.statusCode, answer.headers).flushHeaders();
    answer.pipe(response);
  });
  upstream.on("error", (error) => {
    if (!response.destroyed) console.error(`forwarding ${request.method} failed: ${error}`);
    response.destroy();
  });
  response.on("close", () => upstream.destroy());
  request.pipe(upstream);
}

/** Calls a tool that must succeed, and returns its result. */
export async function call(client, tool, request = {}) {
  const answer = await client.callTool({ name: `whatsapp_${tool}`, arguments: { request } });
  assert.ok(!answer.isError, answer.content[0].text);
  return JSON.parse(answer.content[0].text);
}

export function confirm(client, action) {
  return call(client, "send_message", { op: "confirm", action_id: action.action_id, confirmation_text: action.confirmation_phrase });
}
