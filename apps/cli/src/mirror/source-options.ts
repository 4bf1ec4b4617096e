import { Option, type Command } from 'commander';
import { Failure } from '#base/errors';
import { readTextFile } from '#base/text-file';
import { positiveNumber, repeatable, type ConnectionOptions } from '../client-command.js';
import { systemCause } from '../ingest/sources.js';
import { note } from '../terminal/print.js';
import { CatalogPair } from './catalog-pair.js';
import { Endpoint } from './endpoint.js';
import { RemoteCatalog } from './remote-catalog.js';
import { scopeOf, type Scope, type ScopeOptions } from './scope.js';

export interface SourceOptions extends ConnectionOptions, ScopeOptions {
  readonly sourceToken?: string;
  readonly sourceTokenFile?: string;
  readonly rate: number;
}

/** Adds the options that `mirror` and `compare` share. */
export function withSourceOptions(command: Command): Command {
  return command
    .addOption(new Option('--source-token <token>', 'a bearer token for the source').env('CADASTRE_SOURCE_TOKEN'))
    .option('--source-token-file <file>', 'a file with that token, read again when the source refuses it')
    .option('--rate <number>', 'most requests a second to the source', positiveNumber, 50)
    .option('--exclude <name>', 'leave out an entity type, an aspect or type.aspect; can be repeated', repeatable)
    .option('--recipes', 'also read ingestion recipes, which may hold passwords');
}

export function openSides(url: string, options: SourceOptions): CatalogPair {
  const { server, token, sourceToken, sourceTokenFile, rate } = options;
  const warn = (message: string): void => note(`warning: ${message}`);
  const source = new Endpoint({
    url,
    token: () => (sourceTokenFile === undefined ? sourceToken : tokenIn(sourceTokenFile)),
    tokenAdvice: 'Pass --source-token or --source-token-file, or set CADASTRE_SOURCE_TOKEN',
    rate,
    warn,
  });
  const local = new Endpoint({
    url: server,
    token: () => token,
    tokenAdvice: 'Pass --token or set CADASTRE_TOKEN',
    warn,
  });
  if (source.base === local.base)
    throw new Failure('invalid', `${source.base} is both the source and this catalog. Name this one with --server`);
  return new CatalogPair(new RemoteCatalog(source), new RemoteCatalog(local));
}

export async function readScope({ source, local }: CatalogPair, options: ScopeOptions): Promise<Scope> {
  const scope = scopeOf(await source.types(), await local.types(), options);
  for (const side of [source, local]) await side.requireWholeView();
  return scope;
}

function tokenIn(file: string): string {
  try {
    return readTextFile(file);
  } catch (error) {
    throw new Failure('unauthenticated', error instanceof Failure ? error.message : `${file}: ${systemCause(error)}`);
  }
}
