import { spawnSync } from 'node:child_process';

/** Runs npm, and exits with its status if it fails. Its output goes to stderr, so a script's own output stays clean. */
export function npm(...args) {
  const { status, error } = spawnSync('npm', args, { stdio: ['ignore', 2, 2], shell: process.platform === 'win32' });
  if (status === 0) return;
  console.error(`\`npm ${args.join(' ')}\` failed${error ? `: ${error.message}` : '.'}`);
  process.exit(status ?? 1);
}
