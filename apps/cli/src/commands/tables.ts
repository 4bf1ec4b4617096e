import type { Command } from 'commander';

export function registerTableCommands(_program: Command): void {}
