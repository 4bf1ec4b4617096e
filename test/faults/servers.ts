import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createToken, initAuthFolder, revokeTokens } from '#server/auth';
import { freePorts } from '../../scripts/services/free-ports.js';
import { copyBlankDatabase } from '../support/blank-database.js';
import { ROOT, scratchFolder, startServer } from '../support/server.js';

/** Longer than any fault that makes a request wait. */
const TIMEOUT_MS = 30_000;

export type Server = Awaited<ReturnType<ReturnType<typeof serverGroup>['add']>>;

/** A reply other than 200. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Servers that share an auth file, each with a token of its own, and that come back on the same port and folder. */
export function serverGroup() {
  const folder = scratchFolder();
  const { authFile } = initAuthFolder(folder);
  const token = readFileSync(join(folder, 'admin.token'), 'utf8').trim();
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const crashes: string[] = [];
  const all = [];

  async function add(name: string, role: 'serve' | 'coordinator' | 'broker', args: string[]) {
    const { port } = await freePorts('port');
    const url = `http://127.0.0.1:${port}`;
    const [data, tokenFile] = [join(folder, name), join(folder, `${name}.token`)];
    const command = [role, ...args, '--data', data, '--auth', authFile, '--token-file', tokenFile];
    let running: Awaited<ReturnType<typeof startServer>> | undefined;

    async function send(path: string, body = undefined, timeoutMs = TIMEOUT_MS) {
      const post = body && { method: 'POST', body: JSON.stringify(body) };
      const reply = await fetch(url + path, { ...post, headers, signal: AbortSignal.timeout(timeoutMs) });
      return { status: reply.status, text: await reply.text(), warned: reply.headers.has('cadastre-behind') };
    }

    async function call(path: string, body = undefined, timeoutMs = TIMEOUT_MS) {
      const { status, text, warned } = await send(path, body, timeoutMs);
      if (status !== 200) throw new Refused(status, `${name} answered ${path} with ${status}: ${text}`);
      return { body: JSON.parse(text), warned };
    }

    async function end(how: 'kill' | 'stop') {
      const ending = running;
      running = undefined;
      await ending?.[how]();
    }

    const server = {
      name,
      url,
      data,
      command,
      send,
      call,
      json: async (path: string, body = undefined) => (await call(path, body)).body,
      async metric(series: string) {
        const { text } = await send('/metrics');
        const line = text.split('\n').find((each) => each.startsWith(`${series} `));
        if (!line) throw new Error(`${name} has no metric ${series}`);
        return Number(line.slice(series.length));
      },
      async start() {
        const started = (running = await startServer([...command, '--port', String(port)]));
        void started.exited.then(() => {
          if (running === started) crashes.push(`${name} ended by itself:\n${started.output.stderr.slice(-3000)}`);
        });
      },
      kill: () => end('kill'),
      stop: () => end('stop'),
      signal: (signal: NodeJS.Signals) => process.kill(running.pid, signal),
      logged: () => running?.output.stderr ?? '',
      revokeToken: () => revokeTokens(authFile, name),
      renewToken: () =>
        writeFileSync(
          tokenFile,
          createToken(authFile, name, role === 'broker' ? ['broker'] : ['coordinator', 'broker']),
        ),
    };
    server.renewToken();
    if (role === 'serve') copyBlankDatabase(ROOT, data);
    all.push(server);
    return server;
  }

  return {
    add,
    folder,
    token,
    crashes,
    async stop() {
      await Promise.all(all.map((server) => server.kill()));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
