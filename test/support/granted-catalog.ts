import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createToken, initAuthFolder } from '#server/auth';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from './proposals.js';
import { datasetUrn, mcp } from './server.js';

export const [FINANCE, TAX, HR] = ['finance', 'tax', 'hr'].map((id) => `urn:li:domain:${id}`);
export const [ledger, returns, salaries] = ['fin.ledger', 'fin.returns', 'hr.salaries'].map((name) => datasetUrn(name));
export const TEAM = 'urn:li:corpGroup:accounts';

/** `fin` and `named` read the same entities, the one by domain and the other by name. */
const ROLES = `roles:
  fin:
    - { actions: [READ], domain: finance }
    - { operations: [rollback, export] }
  named:
    - { actions: [READ], type: '*', name: '*,fin.*' }
    - { operations: [rollback, export] }
  ana:
    - { actions: [READ, WRITE], owned: true }
    - { actions: [READ], type: tag, name: '*' }
    - { operations: [rollback] }
  olga:
    - { actions: [READ], type: '*', name: '*' }
    - { actions: [WRITE], owned: true }
  stream:
    - { actions: [WRITE], domain: 'urn:li:domain:finance' }
  etl:
    - { actions: [WRITE], type: '*', name: '*' }
    - { actions: [READ], tag: public }
    - { operations: [rollback] }
`;

/** Writes an auth file with a principal for each role, and gives their tokens. */
export function writeRoles(folder: string) {
  const authFile = join(folder, 'auth.yml');
  initAuthFolder(folder);
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', ROLES));
  const names = ['admin', 'fin', 'named', 'ana', 'olga', 'stream', 'etl'];
  const tokens = Object.fromEntries(names.map((name) => [name, createToken(authFile, name, [name])]));
  return { authFile, tokens, as: (who: string) => ({ authorization: `Bearer ${tokens[who]}` }) };
}

export const inDomain = (urn: string, domain: string) => mcp(urn, 'domains', { domains: [domain] });
export const described = (urn: string, description: string) => mcp(urn, 'datasetProperties', { description });
export const ownedByTeam = (urn: string) =>
  mcp(urn, 'ownership', { owners: [{ owner: TEAM, type: 'TECHNICAL_OWNER' }] });
export const inRun = (runId: string, proposals: object[]) =>
  proposals.map((each) => ({ ...each, systemMetadata: { runId } }));

/** Ana owns the ledger through her team. Both other tables read it. */
export const CATALOG = inRun('load', [
  mcp(FINANCE, 'domainProperties', { name: 'Finance' }),
  mcp(TAX, 'domainProperties', { name: 'Tax', parentDomain: FINANCE }),
  mcp(HR, 'domainProperties', { name: 'HR' }),
  mcp('urn:li:corpuser:ana', 'groupMembership', { groups: [TEAM] }),
  mcp('urn:li:tag:gold', 'tagProperties', { name: 'gold' }),
  ...[inDomain(ledger, FINANCE), inDomain(returns, TAX), inDomain(salaries, HR)],
  ...[ownedByTeam(ledger), ownerOf(returns, 'tim'), ownerOf(salaries, 'hal')],
  ...[ledger, returns, salaries].flatMap((urn) => [
    schemaOf(urn, { amount: 'text' }),
    described(urn, 'Money paid'),
    tagsOf(`urn:li:schemaField:(${urn},amount)`, 'money'),
  ]),
  ...[returns, salaries].map((urn) => upstreamOf(urn, ledger, 'amount')),
]);
