// Reads hello.txt through an official TypeScript SDK, and prints its text.
//
//   node sdk.ts 1.x|2.x http URL TOKEN
//   node sdk.ts 1.x|2.x stdio PROGRAM ARGUMENT...
//
// 1.x speaks the legacy era. 2.x is left to choose, and must choose the modern one.
import assert from "node:assert/strict";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [sdk, transport, target, ...rest] = process.argv.slice(2);
const identity = { name: "interop", version: "1" };
const http = { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } };
const stdio = { command: target, args: rest };

async function connect(): Promise<ClientV1 | v2.Client> {
  if (sdk === "1.x") {
    const client = new ClientV1(identity);
    await client.connect(transport === "http" ? new HttpV1(new URL(target), http) : new StdioV1(stdio));
    return client;
  }
  const client = new v2.Client(identity, { versionNegotiation: { mode: "auto" } });
  await client.connect(
    transport === "http" ? new v2.StreamableHTTPClientTransport(new URL(target), http) : new StdioV2(stdio),
  );
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  return client;
}

const client = await connect();
const { tools } = await client.listTools();
assert.equal(tools.find((tool) => tool.name === "read_files")?.annotations?.readOnlyHint, true);
await assert.rejects(client.callTool({ name: "no_such_tool" }), { code: -32602 });
const read = await client.callTool({ name: "read_files", arguments: { files: [{ path: "hello.txt" }] } });
console.log(JSON.stringify(read.content));
await client.close();
