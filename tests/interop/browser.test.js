// The owner's part, in a real browser: the TypeScript client finds its own way through OAuth, and a person
// logs in, consents, downloads, uploads and approves.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import test from "node:test";

import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { chromium } from "playwright-core";

import { call, confirm, forward, listen, serveHTTP } from "./wamcp.js";

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));
const password = "maçã cadeira trovão azul";

/** What an MCP host keeps for one server. */
function oauthProvider(redirectUrl) {
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: { client_name: "Assistente inventado", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    state: () => "some-state",
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    redirectToAuthorization: (url) => void (kept.authorization = url),
  };
}

test("in a browser", { skip: !executablePath && !process.env.CI && "no Chromium or Chrome is on PATH" }, async (t) => {
  assert.ok(executablePath, "no Chromium or Chrome is on PATH, and no test may skip for that under CI");
  const publicURL = await listen(t, (request, response) => forward(request, response, wamcp.url.port));
  // localhost is another site than 127.0.0.1, as an assistant's is.
  const assistant = (await listen(t, (_, response) => response.end("Back at the assistant"))).replace("127.0.0.1", "localhost");
  const wamcp = await serveHTTP(t, "--public-url", publicURL);
  wamcp.run(["access", "password"], password);
  wamcp.run(["config", "set", "upload_max_mb", "1"]);

  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"] });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 420, height: 720 } });
  page.setDefaultTimeout(60_000);
  const shows = async (text, name) => {
    await page.getByText(text).first().waitFor();
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  };
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const logIn = async (text) => {
    await page.getByLabel("Senha do wamcp").fill(text);
    await press("Entrar");
  };

  const authProvider = oauthProvider(`${assistant}/callback`);
  const transport = () => new StreamableHTTPClientTransport(new URL(`${publicURL}/mcp`), { authProvider });
  const client = new Client({ name: "interop", version: "1" });
  t.after(() => client.close());

  await t.test("OAuth", async () => {
    const first = transport();
    await assert.rejects(new Client({ name: "interop", version: "1" }).connect(first), UnauthorizedError);
    await page.goto(assistant);
    await page.evaluate((url) => void (location.href = url), authProvider.kept.authorization.href);
    await logIn("a wrong password");
    await shows("Senha errada", "login");
    await logIn(password);
    await shows("Assistente inventado", "consent");
    await page.getByLabel("Também enviar").check();
    await press("Permitir");
    await page.waitForURL(`${assistant}/callback?**`);
    const told = new URL(page.url()).searchParams;
    assert.deepEqual([told.get("state"), told.get("iss")], ["some-state", publicURL]);
    await first.finishAuth(told.get("code"));
    assert.equal(authProvider.kept.tokens.scope, "read send");

    const spent = authProvider.kept.tokens.refresh_token;
    authProvider.kept.tokens.access_token = "stale";
    await client.connect(transport());
    assert.notEqual(authProvider.kept.tokens.refresh_token, spent);
    await client.listTools();
    assert.equal((await call(client, "status")).connection, "connected");
  });

  await t.test("an exported page is downloaded, not shown", async () => {
    let job = await call(client, "get_chat", { selector: "Ana Lima", period: "ontem", format: "html", include_media: false });
    while (job.status === "running") job = await call(client, "jobs", { op: "wait", job_id: job.job_id });
    const before = page.url();
    const [download] = await Promise.all([page.waitForEvent("download"), page.evaluate((url) => void (location.href = url), job.files[0].url)]);
    assert.match(download.suggestedFilename(), /^ana-lima.*\.html$/);
    assert.deepEqual([await download.failure(), page.url()], [null, before]);
  });

  await t.test("upload and approval", async () => {
    const link = await call(client, "send_message", { op: "upload_link" });
    const upload = async (buffer) => {
      await page.getByLabel("Um arquivo").setInputFiles({ name: "orçamento <b>.txt", mimeType: "text/plain", buffer });
      await press("Entregar");
    };
    await page.goto(link.url);
    await shows("Este link vale uma só vez", "upload");
    await upload(Buffer.alloc(link.max_bytes * 8));
    await shows("grande demais", "upload-too-large");
    await upload(Buffer.from("Pintura: R$ 1.200"));
    await shows("orçamento <b>.txt", "upload-done");
    await page.goto(link.url);
    await shows("Arquivo recebido", "upload-again");
    await page.goto(`${link.url}x`);
    await shows("Este link não vale mais", "gone");

    const action = await call(client, "send_message", { selector: "Ana Lima", file: link.upload_id, text: "Segue o orçamento" });
    const waiting = await confirm(client, action);
    assert.equal(waiting.status, "awaiting_approval");
    await page.goto(waiting.hint.match(/http\S+/)[0]);
    await logIn(password);
    await shows("Segue o orçamento", "approval");
    await press("Permitir");
    await shows("Permitido", "approved");
    assert.equal((await confirm(client, action)).status, "sent");
  });
});
