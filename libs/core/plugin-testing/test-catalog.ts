import { fileURLToPath } from 'node:url';
import { parseStored, type Json, type JsonObject } from '#base/json';
import { assetOf, entityTypeOf } from '#base/urn';
import { compileModel, loadModel } from '#model/registry';
import { ANONYMOUS } from '#core/access';
import { applyReadMutators, type BoundModel } from '#core/catalog';
import { keyText, type Draft, type Proposal } from '#core/events';
import { checkedAsset, codeChecksOf, runCheck, type CheckResult } from '#core/indexing';
import { check, decide } from '#core/pipeline';
import type { DerivedEvent } from '#core/plugin-sdk';
import { loadPlugins } from '#core/plugins';
import type { StoredEntity } from '#core/profile';
import { seedProposals } from '#core/seed';
import { derivedBy } from './derived-by.js';

export interface TestOutcome {
  readonly status: 'applied' | 'unchanged' | 'rejected';
  readonly error?: string;
}

export interface TestOptions {
  /** The author of every write. */
  readonly actor?: string;
  /** The clock, in epoch milliseconds. */
  readonly now?: () => number;
}

/** Where a write comes from. Without any of it, from a script outside any run. */
export interface TestOrigin {
  readonly runId?: string;
  readonly pipelineName?: string;
  /** A person makes it. */
  readonly edit?: boolean;
}

/** A catalog in memory, for testing plugins. Writes take the same way through checks and plugins as on a server. */
export interface TestCatalog {
  write(urn: string, aspectName: string, value: Json, origin?: TestOrigin): Promise<TestOutcome>;
  patch(urn: string, aspectName: string, patch: Json, origin?: TestOrigin): Promise<TestOutcome>;
  /** Without an aspect, the whole entity. */
  delete(urn: string, aspectName?: string, origin?: TestOrigin): Promise<TestOutcome>;
  /** A versioned aspect as it is in the log. */
  stored(urn: string, aspectName: string): JsonObject | undefined;
  /** The same as a user gets it, after read mutators. */
  read(urn: string, aspectName: string): JsonObject | undefined;
  /** By name, the results of the checks that are code, on these URNs as one asset. Of their `for`, only the type counts. */
  checks(urn: string, ...otherNames: string[]): Record<string, CheckResult>;
  /** All that MCL side effects have derived. Where a broker would count a failure and go on, the write throws. */
  readonly derived: readonly DerivedEvent[];
}

/** Loads the built-in model with its seed data, and the registries in `folder`. Throws if they or their plugins do not load. */
export async function testCatalog(folder?: string | URL, options: TestOptions = {}): Promise<TestCatalog> {
  const { actor = ANONYMOUS.actor, now = Date.now } = options;
  const bound = await bind(folder === undefined ? [] : [folder instanceof URL ? fileURLToPath(folder) : folder]);
  const current = new Map<string, Draft>();
  const derived: DerivedEvent[] = [];
  let head = 0;

  async function submit(proposals: readonly Proposal[], { edit, ...run }: TestOrigin = {}): Promise<TestOutcome> {
    const sent = proposals.map((proposal) => ({ ...proposal, systemMetadata: { ...proposal.systemMetadata, ...run } }));
    const unit = await check(bound, sent, { ...ANONYMOUS, actor }, now(), { edit });
    const slotsOf = (urn: string): Draft[] => [...current.values()].filter((slot) => slot.urn === urn);
    const columnSlotsOf = (urn: string): Draft[] =>
      [...current.values()].filter((slot) => slot.urn !== urn && assetOf(slot.urn) === urn);
    const [decision] = decide(
      bound,
      { head, get: (key) => current.get(keyText(key)), slotsOf, columnSlotsOf },
      [{ actor, units: [unit] }],
      now(),
    );
    const outcome = decision?.outcomes[0]?.[0];
    if (!decision || !outcome) throw new Error('nothing was proposed');
    for (const draft of decision.drafts) current.set(keyText(draft), draft);
    head += decision.drafts.length;
    derived.push(...decision.drafts.flatMap((draft) => derivedBy(bound, draft)));
    return outcome.status === 'rejected'
      ? { status: 'rejected', error: outcome.rejection.message }
      : { status: outcome.status };
  }

  function stored(urn: string, aspectName: string): JsonObject | undefined {
    const text = current.get(keyText({ urn, aspectName, pointId: '' }))?.value;
    return text == null ? undefined : parseStored(text);
  }

  function read(urn: string, aspectName: string): JsonObject | undefined {
    const value = stored(urn, aspectName);
    return value && applyReadMutators(bound, { urn, entityType: entityTypeOf(urn), aspectName }, value);
  }

  function entityOf(urn: string): StoredEntity {
    const names = [...(bound.model.entities.get(entityTypeOf(urn))?.aspects.keys() ?? [])];
    const present = names.filter((name) => stored(urn, name) !== undefined);
    return { urn, aspects: Object.fromEntries(present.map((name) => [name, read(urn, name)])) };
  }

  await submit(seedProposals(bound.model));
  derived.length = 0;
  return {
    write: (urn, aspectName, value, origin) => submit([{ changeType: 'UPSERT', urn, aspectName, value }], origin),
    patch: (urn, aspectName, value, origin) => submit([{ changeType: 'PATCH', urn, aspectName, value }], origin),
    delete: (urn, aspectName, origin) => submit([{ changeType: 'DELETE', urn, aspectName }], origin),
    stored,
    read,
    checks(...names) {
      const urns = new Set([...current.values()].map(({ urn }) => urn));
      const columns = [...urns].filter((urn) => !names.includes(urn) && names.includes(assetOf(urn)));
      const asset = checkedAsset(names.map(entityOf), columns.map(entityOf));
      const checks = codeChecksOf(bound, asset.entityType);
      return Object.fromEntries(checks.map((each) => [each.entry.name, runCheck(each, asset, bound.model)]));
    },
    derived,
  };
}

async function bind(folders: readonly string[]): Promise<BoundModel> {
  const { definition } = loadModel(folders);
  const plugins = await loadPlugins(definition, folders);
  if (plugins.missing.length > 0) throw new Error(plugins.missing.join('\n'));
  return { sequence: 0, model: compileModel(definition), plugins };
}
