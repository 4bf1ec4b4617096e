import type { Command } from 'commander';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';

export function registerAgent(program: Command): void {
  clientCommand(
    program,
    'agent',
    "serve an AI assistant a server's tools, over the Model Context Protocol on stdio",
  ).action(
    withClient(async ({ base }: Client, { token }: ConnectionOptions) => {
      const { bridge } = await import('../agent/bridge.js');
      await bridge(new URL(`${base}/mcp`), token?.trim());
    }),
  );
}
