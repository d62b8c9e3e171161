import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

/** An error that is made on the spot has no key, and so no Chinese. Formats such as "HTTP %d" need none. */
const onTheSpot = /fault\.Newf\(|(?:errors\.New|fmt\.Errorf)\(["\x60][^"\x60]*[a-z]{2}|With\("cause", "/;

/** The Go files whose errors never reach the window, by who reads them. */
const elsewhere = {
  'an agent, as the refusal of its call': [
    /^tools\/|^change\/(patch|slip)\/|^change\/edit\/(masked|plan|queue|warnings)\./,
    /^workspace\/(search\/|page\.|read\.|mask\/restore\.)|^extension\/tasks\/hold\./,
    /^workspace\/(document\/|git\/(git|history|report|revision|run)\.)/,
    /^command\/(input|shell\/(input|runner|shell))\./,
    /^extension\/lsp\/(diagnostics|document|errors|lsp|query|rename|session)\./,
  ],
  'a client of a listener': [
    /^agent\/(pairing|stdio|mcpserver)\/|^agent\/gateway\/(request|serve)\.|^agent\/tunnel\/origin\./,
    /^access\/(ended|token)\.|^platform\/(httpguard|idempotency)\//,
  ],
  'the user of the command line': [/^operator\/(cli|admin)\//],
  'our own code, or a developer who has misused it': [
    /^platform\/proc\/(job_windows|keeper_unix|pool_unix|wire_unix)\.|^agent\/tunnel\/(connector|tunnel)\./,
    /^command\/shell\/start\.|^tests\/|test\/[^/]+$/,
  ],
};

test('an error that the operator may see is made with fault.Define or fault.DefineReason', () => {
  const exempt = Object.values(elsewhere).flat();
  const found = readdirSync('../internal', { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll('\\', '/'))
    .filter((name) => /(?<!_test)\.go$/.test(name) && !exempt.some((files) => files.test(name)))
    .flatMap((name) =>
      readFileSync(`../internal/${name}`, 'utf8')
        .split('\n')
        .flatMap((line, i) => (onTheSpot.test(line) && !/^\s*\/\//.test(line) ? `${name}:${i + 1}` : [])),
    );
  expect(found).toEqual([]);
});
