// Drives the gateway at the given base URL with the official client. The upstream's script is in interop_test.go.
import assert from 'node:assert/strict';
import OpenAI from 'openai';

const client = new OpenAI({ baseURL: process.argv[2], apiKey: 'unchecked', maxRetries: 0 });
const ask = (content: string) => ({ model: 'mine', messages: [{ role: 'user' as const, content }] });

type Terms = { a: number; b: number };
const tools = [
  {
    type: 'function' as const,
    function: {
      name: 'add',
      description: 'Adds two numbers.',
      parameters: { type: 'object' },
      parse: (text: string) => JSON.parse(text) as Terms,
      function: ({ a, b }: Terms) => a + b,
    },
  },
];

assert.deepEqual((await client.models.list()).data.map((model) => model.id), ['mine']);

const whole = client.chat.completions.runTools({ ...ask('add'), tools });
assert.equal(await whole.finalContent(), '总和是 10');
assert.equal((await whole.totalUsage()).total_tokens, 30);

const streamed = client.chat.completions.runTools({ ...ask('add'), tools, stream: true });
assert.equal(await streamed.finalContent(), '总和是 10');
assert.equal((await streamed.totalUsage()).total_tokens, 30);

await assert.rejects(async () => {
  for await (const chunk of await client.chat.completions.create({ ...ask('cut'), stream: true })) {
    assert.equal(chunk.choices[0]?.delta.content, '你');
  }
}, { code: 'cut_short' });

await assert.rejects(
  client.chat.completions.create(ask('refuse')),
  (error) => error instanceof OpenAI.RateLimitError && error.headers.get('retry-after') === '7',
);
