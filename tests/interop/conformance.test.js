// The scenarios of the MCP conformance suite that need none of its own test tools, prompts or resources.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import test from "node:test";

import { forward, listen, serveHTTP } from "./wamcp.js";

const scenarios = [
  "server-initialize", "ping", "tools-list", "prompts-list", "resources-list", "logging-set-level",
  "completion-complete", "server-sse-multiple-streams", "dns-rebinding-protection",
];

// The suite imports fs.globSync, which Node 20 lacks, for a command that is not used here.
const inline = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const fs = inline(`export * from "node:fs"; export { default } from "node:fs"; export const globSync = undefined;`);
const hooks = inline(`export const resolve = (name, context, next) =>
  next(name === "fs" && context.parentURL.includes("/conformance/") ? ${JSON.stringify(fs)} : name, context);`);
const suite = [
  "--import", inline(`import { register } from "node:module"; register(${JSON.stringify(hooks)});`),
  "node_modules/@modelcontextprotocol/conformance/dist/index.js",
];

test("conformance", { concurrency: 2 }, async (t) => {
  const { url, token } = await serveHTTP(t);
  // The suite cannot send a token, so a proxy adds it.
  const origin = await listen(t, (request, response) => forward(request, response, url.port, { authorization: `Bearer ${token}` }));
  await Promise.all(scenarios.map((scenario) => t.test(scenario, async () => {
    const [failure, report] = await new Promise((resolve) =>
      execFile(process.execPath, [...suite, "server", "--url", `${origin}/mcp`, "--scenario", scenario],
        (error, stdout, stderr) => resolve([error, stdout + stderr])));
    assert.equal(failure, null, report);
    assert.match(report, /Passed: ([1-9]\d*)\/\1, 0 failed/);
  })));
});
