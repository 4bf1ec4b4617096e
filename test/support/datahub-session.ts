import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { installClient } from './datahub.js';
import { scratchFolder } from './server.js';

const PRELUDE = `
import datahub.metadata.schema_classes as m
from datahub.emitter.mcp import MetadataChangeProposalWrapper
from datahub.ingestion.graph.client import get_default_graph
from datahub.ingestion.graph.filters import RemovedStatusFilter
from datahub.sdk import DataHubClient, FilterDsl as F
graph = get_default_graph()
client = DataHubClient.from_env()
`;

export type ClientSession = Awaited<ReturnType<typeof startClient>>;

/** DataHub's real client in one long-lived Python process, since loading it takes seconds. Call it one at a time. */
export async function startClient(server: string) {
  const home = scratchFolder();
  const child = spawn(await installClient('datahub'), [fileURLToPath(new URL('python/session.py', import.meta.url))], {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      PYTHONUTF8: '1',
      DATAHUB_TELEMETRY_ENABLED: 'false',
      DATAHUB_GMS_URL: server,
    },
  });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (log = (log + text).slice(-4000)));
  const ended = once(child, 'close');
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function run(source: string) {
    child.stdin.write(`${JSON.stringify(source)}\n`);
    const line = await replies.next();
    const { value, error } = line.done ? { value: undefined, error: `Python ended:\n${log}` } : JSON.parse(line.value);
    if (error) throw new Error(error);
    return value;
  }

  /** Runs Python with `graph`, `client`, `F` and the model as `m` in scope, and gives its last expression. */
  function py(literals: TemplateStringsArray, ...values: unknown[]) {
    const source = String.raw(literals, ...values.map((value) => JSON.stringify(value)));
    const indent = /^\n( *)/.exec(source)?.[1] ?? '';
    return run(source.replaceAll(`\n${indent}`, '\n').trim());
  }

  await run(PRELUDE);
  return {
    py,
    /** Runs a `datahub` command and gives its output. It answers yes to every question. */
    cli: (...args: string[]): Promise<string> => py`cli(${args}, "y\n" * 5)`,
    /** Writes a file into the client's working folder. JSON is YAML too. */
    file(name: string, content: unknown) {
      writeFileSync(join(home, name), JSON.stringify(content));
      return name;
    },
    async stop() {
      child.kill();
      await ended;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
