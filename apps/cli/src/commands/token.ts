import { Option, type Command } from 'commander';
import { counted } from '#base/plurals';
import { repeatable } from '../client-command.js';

const authOption = (): Option =>
  new Option('--auth <file>', 'file of principals and roles').env('CADASTRE_AUTH').makeOptionMandatory();

export function registerTokenCommands(program: Command): void {
  const token = program.command('token').description('create and revoke access tokens');

  token
    .command('create')
    .description('print a new token, once; the auth file keeps only its hash, and is created if need be')
    .argument('<principal>', 'whom the token stands for')
    .addOption(authOption())
    .option('--role <role>', 'role to give the principal (repeatable)', repeatable)
    .action(async (principal: string, { auth, role = [] }: { auth: string; role?: string[] }) => {
      const { createToken } = await import('#server/auth');
      console.log(createToken(auth, principal, role));
      console.error(`This token of ${principal} is not shown again: ${auth} holds only its hash.`);
    });

  token
    .command('revoke')
    .description('revoke every token of a principal')
    .argument('<principal>')
    .addOption(authOption())
    .action(async (principal: string, { auth }: { auth: string }) => {
      const { revokeTokens } = await import('#server/auth');
      const count = revokeTokens(auth, principal);
      console.log(`Revoked ${counted(count, 'token')} of ${principal}.`);
    });

  token
    .command('init')
    .description('write a first auth file with tokens for an admin, brokers and coordinators, unless there is one')
    .argument('<dir>')
    .action(async (folder: string) => {
      const { initAuthFolder } = await import('#server/auth');
      const { created, authFile, tokenFiles } = initAuthFolder(folder);
      console.log(created ? `Created ${authFile}.` : `${authFile} exists, and is left as it is.`);
      console.log(`The first tokens ${created ? 'are in' : 'were written to'}:\n  ${tokenFiles.join('\n  ')}`);
    });
}
