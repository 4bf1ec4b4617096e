import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { expect } from '@jest/globals';
import { eventually, ROOT } from './server.js';

/** Runs an npm script, less its set-up step, until it says that it is running. `stop` checks that it leaves no port open. */
export async function startScript(script: string) {
  const npm = spawn('npm', ['run', '--silent', '--ignore-scripts', script], { cwd: ROOT });
  const exited = once(npm, 'exit');
  let output = '';
  for (const stream of [npm.stdout, npm.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  await eventually(() => expect(output).toContain('Running.'), 200_000).catch((error) => {
    npm.kill('SIGTERM');
    throw error;
  });
  return {
    printed: Object.fromEntries([...output.matchAll(/^(\w+)=(.*)$/gm)].map((line) => line.slice(1))),
    async stop() {
      npm.kill('SIGTERM');
      expect(await exited).toEqual([0, null]);
      for (const [, port] of output.matchAll(/127\.0\.0\.1:(\d+)/g))
        await expect(once(connect(Number(port), '127.0.0.1'), 'connect')).rejects.toMatchObject({
          code: 'ECONNREFUSED',
        });
    },
  };
}
