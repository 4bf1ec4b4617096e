import { randomUUID } from 'node:crypto';
import type { GraphQLResolveInfo } from 'graphql';
import { Failure, quote } from '#base/errors';
import { jsonPointer, withoutNulls, type Json, type JsonObject } from '#base/json';
import { COLUMN_TYPE, encodeUrnPart, formatUrn } from '#base/urn';
import type { Located } from '#core/catalog';
import { EDIT_RUN_PREFIX, type PlainProposal, type Rejected } from '#core/events';
import { COSTS } from '../../budget.js';
import type { DraftField } from '../../draft.js';
import type { Reads } from '../../reads.js';
import { field } from '../layer.js';

/** Without a value it removes. */
export type Step = readonly [path: readonly string[], value?: Json];

interface Patch {
  readonly urn: string;
  readonly aspectName: string;
  readonly patch: JsonObject[];
}

/** Lists that a patch cannot address by itself. Every custom role has the type CUSTOM. */
const ARRAY_KEYS: Readonly<Record<string, JsonObject>> = {
  ownership: { owners: ['owner', 'type', 'typeUrn'] },
  dataContractProperties: { freshness: ['assertion'], schema: ['assertion'], dataQuality: ['assertion'] },
};

const MAX_CAUSES = 5;

/**
 * What one mutation writes: one atomic request of a person's edits, in a run of its own that its author can undo. A patch is
 * applied inside the commit, to the value as it is then, so it loses no other writer's change.
 */
export class Edit {
  readonly runId = EDIT_RUN_PREFIX + randomUUID();
  readonly stamp: { readonly time: number; readonly actor: string };
  private readonly required = new Map<string, Located>();
  private readonly wholes: PlainProposal[] = [];
  private readonly patches = new Map<string, Patch>();

  constructor(readonly reads: Reads) {
    this.stamp = { time: Date.now(), actor: reads.principal.actor };
  }

  /** Throws unless the text is a URN, of this entity type if one is given. */
  locate(urn: string, entityType?: string): Located {
    const located = this.reads.ports.catalog.locate(urn);
    if (entityType === undefined || located.entity.name === entityType) return located;
    throw new Failure('invalid', `${quote(urn)}: its entity type is ${located.entity.name}, not ${entityType}`);
  }

  /** What the mutation is about. It fails unless the caller may write this and, but for a column, it exists at the commit. */
  target(urn: string, entityType?: string): string {
    const located = this.locate(urn, entityType);
    this.reads.ports.catalog.locateTarget(this.reads.principal, located.urn);
    if (located.entity.name !== COLUMN_TYPE) this.required.set(located.urn, located);
    return located.urn;
  }

  /** What it refers to, such as a tag to add. Throws unless each exists. Soft-deleted ones do. */
  async existing(urns: readonly string[], entityType?: string): Promise<string[]> {
    const located = urns.map((urn) => this.locate(urn, entityType));
    const keys = await Promise.all(located.map((each) => this.reads.aspect(each, each.entity.keyAspect.name)));
    const missing = located.find((_, at) => !keys[at]);
    if (missing) throw new Failure('notFound', `${missing.urn} does not exist, or you may not read it`);
    return located.map(({ urn }) => urn);
  }

  /** For choosing the steps of a patch, and never to be written back. Throws without `READ`, which would pass for no value. */
  async current<Value = JsonObject>(urn: string, aspectName: string): Promise<Value | undefined> {
    return this.reads.value<Value>(await this.reads.locateReadable(urn), aspectName);
  }

  /** Gives the new entity's URN. The mutation fails if that is taken. */
  create(
    entityType: string,
    id: string | null | undefined,
    aspects: Readonly<Record<string, JsonObject | undefined>>,
  ): string {
    const { urn } = this.locate(formatUrn(entityType, [encodeUrnPart(id ?? randomUUID())]));
    for (const [aspectName, value] of Object.entries(aspects))
      if (value) this.wholes.push({ changeType: 'CREATE_ENTITY', urn, aspectName, value: withoutNulls(value) });
    return urn;
  }

  /** For a value that the caller gives whole, or a timeseries point. */
  put(urn: string, aspectName: string, value: JsonObject): void {
    this.wholes.push({ changeType: 'UPSERT', urn, aspectName, value: withoutNulls(value) });
  }

  patch(urn: string, aspectName: string, steps: readonly Step[]): void {
    if (steps.length === 0) return;
    this.reads.budget.spend(steps.length);
    if (this.reads.budget.exhausted) throw new Failure('tooLarge', 'the mutation has used up its budget');
    const key = `${aspectName} ${urn}`;
    const own = this.patches.get(key) ?? { urn, aspectName, patch: [] };
    this.patches.set(key, own);
    for (const [keys, value] of steps) {
      const path = jsonPointer(keys);
      own.patch.push(value == null ? { op: 'remove', path } : { op: 'add', path, value: withoutNulls(value) });
    }
  }

  /** Sets those of the fields that the caller gave. */
  set(urn: string, aspectName: string, fields: JsonObject): void {
    const given = Object.entries(fields).filter(([, value]) => value != null);
    this.patch(
      urn,
      aspectName,
      given.map(([name, value]) => [[name], value]),
    );
  }

  /** With all its aspects. */
  delete(urn: string): void {
    this.wholes.push({ changeType: 'DELETE', urn });
  }

  async commit(): Promise<void> {
    // An UPDATE of the key changes nothing, and fails if the entity is gone. A patch alone would bring it back.
    const guards = [...this.required.values()].map(({ urn, entity, key }): PlainProposal => ({
      changeType: 'UPDATE',
      urn,
      aspectName: entity.keyAspect.name,
      value: key,
    }));
    const patches = [...this.patches.values()].map(({ patch, ...place }): PlainProposal => {
      const arrayPrimaryKeys = ARRAY_KEYS[place.aspectName];
      return { ...place, changeType: 'PATCH', value: arrayPrimaryKeys ? { patch, arrayPrimaryKeys } : patch };
    });
    const systemMetadata = { runId: this.runId };
    const proposals = [...guards, ...this.wholes, ...patches].map((proposal) => ({ ...proposal, systemMetadata }));
    if (proposals.length === 0) return;
    const { ports, principal, signal } = this.reads;
    signal.throwIfAborted();
    const { outcomes } = await ports.sink.submit({ proposals, principal, atomic: true, edit: true });
    const culprits = outcomes.filter(
      (each): each is Rejected => each.status === 'rejected' && each.rejection.code !== 'aborted',
    );
    if (culprits.length > 0) throw failureOf(culprits);
  }
}

/** A field of `Mutation`. What `plan` gives is the answer once the edit is committed; a function is called only then. */
export function mutation(
  type: string,
  args: string,
  plan: (args: never, edit: Edit, info: GraphQLResolveInfo) => unknown,
): DraftField {
  const resolve = async (_root: never, given: never, reads: Reads, info: GraphQLResolveInfo): Promise<unknown> => {
    reads.budget.spend(COSTS.query);
    const edit = new Edit(reads);
    const answer = await plan(given, edit, info);
    await edit.commit();
    reads.noteApplied(String(info.path.key));
    return typeof answer === 'function' ? (answer as () => unknown)() : (answer ?? true);
  };
  return field(type, resolve, args);
}

/** The usual kind, whose one argument is `input`. */
export function withInput(
  inputType: string,
  plan: (input: never, edit: Edit, info: GraphQLResolveInfo) => unknown,
  type = 'Boolean',
): DraftField {
  return mutation(type, `input: ${inputType}!`, ({ input }: { input: never }, edit, info) => plan(input, edit, info));
}

export const ENTRY_TYPE = 'input StringMapEntryInput { key: String!, value: String }';
export type Entries = readonly { key: string; value?: string | null }[];

export function mapOf(entries: Entries | null | undefined): JsonObject | undefined {
  return entries ? Object.fromEntries(entries.map(({ key, value }) => [key, value ?? ''])) : undefined;
}

function failureOf(culprits: readonly Rejected[]): Failure {
  const causes = new Set(
    culprits.map(({ urn = '', rejection: { code, message } }) => {
      if (code === 'notFound') return `${urn} does not exist`;
      return code === 'conflict' ? `${urn} exists already` : `${urn}: ${message}`;
    }),
  );
  const rest = causes.size > MAX_CAUSES ? [`and ${causes.size - MAX_CAUSES} more`] : [];
  const code = culprits[0]?.rejection.code ?? 'aborted';
  return new Failure(
    code === 'aborted' ? 'rejected' : code,
    `${[...[...causes].slice(0, MAX_CAUSES), ...rest].join('; ')}. Nothing was changed`,
  );
}
