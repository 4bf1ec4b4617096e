import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { isMap, type Document } from 'yaml';
import { Failure, messageOf, quote } from '#base/errors';
import { readTextFile } from '#base/text-file';
import { parseAuthDocument, readAuthDocument, type AuthFile } from './auth-file.js';
import { hashOf, newToken } from './token.js';

const OWNER_ONLY = 0o600;

const FIRST_FILE = `# Who may do what. Servers read this file again whenever it changes.
roles:
  admin:
    - { actions: [READ, WRITE], type: '*', name: '*' }
    - { operations: [purge, trim, rollback, export, sync, verify] }
  writer:
    - { actions: [READ, WRITE], type: '*', name: '*' }
  reader:
    - { actions: [READ], type: '*', name: '*' }
  broker:
    - { operations: [sync] }
  coordinator:
    - { operations: [push] }

principals:
  # Whatever arrives on Kafka is written as this principal.
  kafka:
    roles: [writer]
`;

/** Adds a token, and the principal and the file too if they are new. The token is in the result and nowhere else. */
export function createToken(path: string, name: string, roles: readonly string[]): string {
  const token = newToken();
  edit(path, (document, file) => addToken(document, file, name, roles, token));
  return token;
}

/** Removes every token of a principal, and says how many there were. */
export function revokeTokens(path: string, name: string): number {
  if (!existsSync(path)) throw new Failure('notFound', `${path} does not exist`);
  return edit(path, (document, file) => {
    const principal = principalIn(file, name);
    if (!principal) throw new Failure('notFound', `${path} has no principal ${quote(name)}`);
    document.deleteIn(['principals', name, 'tokens']);
    return principal.tokens.length;
  });
}

/**
 * Fills a folder for a first start: `auth.yml`, and a token file for each of admin, broker and coordinator. The auth file is
 * written last, and a folder that has one is left alone, so running this again never brings back a revoked token.
 */
export function initAuthFolder(folder: string): { created: boolean; authFile: string; tokenFiles: string[] } {
  const authFile = join(folder, 'auth.yml');
  const names = ['admin', 'broker', 'coordinator'];
  const tokenFile = (name: string): string => join(folder, `${name}.token`);
  const created = !existsSync(authFile);
  if (created) {
    edit(authFile, (document, file) => {
      for (const name of names) {
        const token = newToken();
        writeFileSync(tokenFile(name), `${token}\n`, { mode: OWNER_ONLY });
        addToken(document, file, name, [name], token);
      }
    });
  }
  return { created, authFile, tokenFiles: names.map(tokenFile) };
}

function addToken(document: Document, file: AuthFile, name: string, roles: readonly string[], token: string): void {
  const known = principalIn(file, name);
  if (!known && roles.length === 0)
    throw new Failure('invalid', `${quote(name)} is new and needs a --role: ${Object.keys(file.roles).join(', ')}`);
  if (!isMap(document.get('principals'))) document.set('principals', document.createNode({}));
  if (roles.length > 0) {
    const all = [...new Set([...(known?.roles ?? []), ...roles])];
    document.setIn(['principals', name, 'roles'], document.createNode(all, { flow: true }));
  }
  if (known?.tokens.length) document.addIn(['principals', name, 'tokens'], hashOf(token));
  else document.setIn(['principals', name, 'tokens'], document.createNode([hashOf(token)]));
}

function principalIn({ principals }: AuthFile, name: string): AuthFile['principals'][string] | undefined {
  return Object.hasOwn(principals, name) ? principals[name] : undefined;
}

/** Keeps comments. The draft is the lock against a second editor, and its rename means no server reads half a file. */
function edit<T>(given: string, change: (document: Document, file: AuthFile) => T): T {
  const path = existsSync(given) ? realpathSync(given) : given;
  const draft = startDraft(path);
  try {
    const before = statSync(path, { throwIfNoEntry: false });
    const document = parseAuthDocument(given, before ? readTextFile(path) : FIRST_FILE);
    const result = change(document, readAuthDocument(given, document));
    readAuthDocument(given, document);
    writeFileSync(draft, document.toString({ lineWidth: 0, flowCollectionPadding: false }));
    if (before) chmodSync(draft, before.mode);
    if (before && process.getuid?.() === 0) chownSync(draft, before.uid, before.gid);
    renameSync(draft, path);
    return result;
  } catch (error) {
    rmSync(draft, { force: true });
    throw error instanceof Failure ? error : new Failure('invalid', `cannot change ${given}: ${messageOf(error)}`);
  }
}

function startDraft(path: string): string {
  const draft = `${path}.lock`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, '', { flag: 'wx', mode: OWNER_ONLY });
    return draft;
  } catch (error) {
    if (!existsSync(draft)) throw new Failure('invalid', `cannot change ${path}: ${messageOf(error)}`);
    throw new Failure('conflict', `another command is changing ${path}; if none is, remove ${draft}`);
  }
}
