// Signs in with the official TypeScript SDK's own OAuth client, through the
// authorize page in Chromium, and reads hello.txt before and after a refresh.
//
//   node oauth.ts MCP_URL PAIRING_CODE CHROMIUM
//
// It prints the check digits that the page shows, and later the file's text.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import * as mcp from "@modelcontextprotocol/client";
import { chromium } from "playwright-core";

const [address, pairingCode, executablePath] = process.argv.slice(2);

const callback = createServer((_, response) => response.end("Signed in.")).listen(0, "127.0.0.1");
await once(callback, "listening");
const redirectUrl = `http://127.0.0.1:${(callback.address() as AddressInfo).port}/callback`;

const browser = await chromium.launch({
  executablePath,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({ locale: "zh-CN" });
const violations: string[] = [];
page.on("console", (message) => {
  if (message.text().includes("Content Security Policy")) violations.push(message.text());
});

const saved: {
  client?: mcp.OAuthClientInformationMixed;
  tokens?: mcp.OAuthTokens;
  discovery?: mcp.OAuthDiscoveryState;
  verifier: string;
} = { verifier: "" };
const authProvider: mcp.OAuthClientProvider = {
  redirectUrl,
  clientMetadata: { client_name: "<b>Interop</b>", redirect_uris: [redirectUrl] },
  state: () => "a&b=c",
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
  redirectToAuthorization: async (url) => void (await page.goto(url.href)),
};
const newTransport = () => new mcp.StreamableHTTPClientTransport(new URL(address), { authProvider });
const newClient = () => new mcp.Client({ name: "interop", version: "1" }, { versionNegotiation: { mode: "auto" } });

async function submit(code: string): Promise<void> {
  await page.getByLabel("Pairing code").fill(code);
  await page.getByRole("button", { name: "Continue" }).click();
}

try {
  const first = newTransport();
  await assert.rejects(newClient().connect(first), mcp.UnauthorizedError);

  await page.getByLabel("配对码").waitFor();
  await page.getByRole("link", { name: "English" }).click();
  await page.getByText("<b>Interop</b>").waitFor();
  await page.getByText(new URL(redirectUrl).host).waitFor();
  await submit("AAAA-AAAA-AAAA-AAAA");
  await page.getByRole("alert").getByText("That code is wrong").waitFor();
  await submit(pairingCode.toLowerCase());
  console.log(await page.locator("#check").textContent());

  await page.waitForURL(`${redirectUrl}?*`);
  assert.deepEqual(violations, []);
  const answer = new URL(page.url()).searchParams;
  assert.equal(answer.get("state"), "a&b=c");
  await first.finishAuth(answer);

  const client = newClient();
  await client.connect(newTransport());
  const before = saved.tokens;
  assert.ok(before);
  saved.tokens = { ...before, access_token: "no longer good" };
  const read = await client.callTool({ name: "read_files", arguments: { files: [{ path: "hello.txt" }] } });
  assert.notEqual(saved.tokens.refresh_token, before.refresh_token);
  console.log(JSON.stringify(read.content));
  await client.close();
} finally {
  await browser.close();
  callback.close();
}
