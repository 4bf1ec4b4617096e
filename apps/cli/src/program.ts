import { Command } from 'commander';
import { VERSION } from '#server/settings';
import { registerClientCommands } from './commands/client.js';
import { registerImportCommand } from './commands/import.js';
import { registerModelCommands } from './commands/model.js';
import { registerServerCommands } from './commands/servers.js';
import { registerTableCommands } from './commands/tables.js';
import { registerTokenCommands } from './commands/token.js';

export function createProgram(): Command {
  const program = new Command('cadastre').description('An event-sourced metadata catalog.').version(VERSION);
  registerServerCommands(program);
  registerClientCommands(program);
  registerImportCommand(program);
  registerModelCommands(program);
  registerTableCommands(program);
  registerTokenCommands(program);
  return program;
}
