import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { copyBlankDatabase } from './blank-database.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MAIN = join(ROOT, 'dist/apps/cli/src/main.js');

/**
 * Under jest a process lives for seconds, and V8's optimising compilers would take a third of its CPU time. The fault checker
 * and the benchmark keep them.
 */
const NODE_FLAGS = process.env.JEST_WORKER_ID ? ['--no-opt', '--single-threaded-gc'] : [];

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'cadastre-test-'));

/** Starts the `cadastre` command, with none of the caller's own CADASTRE_* variables. `optimised` is for one that works for minutes. */
export function spawnCli(args, { env = {}, cwd = ROOT, optimised = false } = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith('CADASTRE_') && name !== 'NODE_ENV',
  );
  const child = spawn(process.execPath, [...(optimised ? [] : NODE_FLAGS), MAIN, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const exited = new Promise((resolve) => child.once('close', resolve));
  return { child, output, exited };
}

/** Runs the `cadastre` command to its end. */
export async function runCli(args, { input = '', ...options } = {}) {
  const { child, output, exited } = spawnCli(args, options);
  child.stdin.on('error', () => undefined).end(input);
  return { code: await exited, ...output };
}

/** Retries until `check` stops throwing, and gives its result. */
export async function eventually(check, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/**
 * Starts `cadastre serve`, `coordinator` or `broker` on a free port and waits until it listens. Without `--data` it gets a
 * scratch folder, which `stop` removes.
 */
export async function startServer(args = ['serve'], options = {}) {
  const ownsData = !args.includes('--data');
  const data = ownsData ? scratchFolder() : args[args.indexOf('--data') + 1];
  const isEmbedded = args[0] !== 'broker' && !args.includes('--database-url') && !options.env?.CADASTRE_DATABASE_URL;
  if (ownsData && isEmbedded) copyBlankDatabase(ROOT, args.includes('--demo') ? join(data, 'demo') : data);
  const full = [...args, ...(ownsData ? ['--data', data] : []), ...(args.includes('--port') ? [] : ['--port', '0'])];
  const { child, output, exited } = spawnCli(full, options);
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', () => {
      const address = /listening on (\S+)\n/.exec(output.stdout)?.[1];
      if (address) resolve(address);
    });
    exited.then((code) => reject(new Error(`cadastre ${args[0]} ended with ${code}: ${output.stderr}`)));
  });
  const end = (signal) => {
    child.kill(signal);
    return exited;
  };

  /** `body` is sent as JSON unless it is text already. The reply's `body` is parsed if it is JSON. */
  async function request(method, path, body = undefined, headers = {}) {
    const payload = body === undefined || typeof body === 'string' ? body : JSON.stringify(body);
    const reply = await fetch(url + path, {
      method,
      body: payload,
      headers: { ...(payload !== undefined && { 'content-type': 'application/json' }), ...headers },
    });
    const text = await reply.text();
    const isJson = text !== '' && /[/+]json/.test(reply.headers.get('content-type'));
    return { status: reply.status, headers: reply.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  return {
    url,
    data,
    pid: child.pid,
    output,
    exited,
    request,
    get: (path, headers = {}) => request('GET', path, undefined, headers),
    post: (path, body = undefined, headers = {}) => request('POST', path, body, headers),
    /** Writes proposals atomically, and throws unless they are accepted. */
    async write(...proposals) {
      const reply = await request('POST', '/api/v1/proposals', proposals);
      if (reply.status !== 200) throw new Error(`${reply.status} ${reply.text}`);
      return reply.body;
    },
    /** Ends it with SIGKILL and keeps its folder. */
    kill: () => end('SIGKILL'),
    async stop() {
      const code = await end('SIGTERM');
      if (ownsData) rmSync(data, { recursive: true, force: true });
      return code;
    },
  };
}

/** A proposal as `/api/v1/proposals` takes it. */
export function mcp(entityUrn, aspectName, json, rest = {}) {
  return {
    entityType: entityUrn.split(':')[2],
    entityUrn,
    changeType: 'UPSERT',
    aspectName,
    aspect: { json },
    ...rest,
  };
}

export const datasetUrn = (name, platform = 'postgres') =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},PROD)`;
