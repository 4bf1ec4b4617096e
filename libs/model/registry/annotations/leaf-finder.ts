import { LIMITS, quote } from '#base/errors';
import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { appendTo } from '#base/multimap';
import { referencesOf, type Documented, type Type } from '#model/pdl';
import type { ResolvedType } from '../model.js';
import { isLeaf, type TypeIndex } from '../type-index.js';
import { stepsAlong, stepsInto, type Step } from './leaf.js';

/** A type, or one of its fields. */
export interface Site {
  readonly typeName: string;
  readonly member?: string;
}

/** Is told of each mistake in a schema. Compiling goes on without the annotation that has it. */
export type FaultListener = (site: Site, message: string) => void;

export interface AnnotatedLeaf {
  readonly steps: readonly Step[];
  readonly type: ResolvedType;
  readonly annotation: JsonObject;
  /** Where the annotation is written. */
  readonly site: Site;
}

/** An annotation on its way down to a leaf. `null` switches that leaf off. */
interface Pending {
  readonly path: readonly string[];
  readonly annotation: JsonObject | null;
  readonly site: Site;
}

interface Walk {
  readonly leaves: AnnotatedLeaf[];
  /** The named types around the one being visited. */
  readonly enclosing: string[];
  visits: number;
}

/** Records that share parts can have more paths than there is time to walk. */
const MAX_VISITS = 50_000;

/** Finds the leaves that one kind of annotation applies to. The outermost annotation of a leaf wins whole. */
export class LeafFinder {
  /** The named types in or below which the annotation occurs. No other type is entered, unless a path leads into it. */
  private readonly annotated: ReadonlySet<string>;

  /** `keyedByPath` is false for an annotation that goes straight on an array and is about its items. */
  constructor(
    private readonly types: TypeIndex,
    private readonly name: string,
    private readonly onFault: FaultListener,
    private readonly keyedByPath = true,
  ) {
    this.annotated = typesWithAnnotation(types, name);
  }

  /** In the order of the schema. */
  leavesOf(recordName: string): AnnotatedLeaf[] {
    const walk: Walk = { leaves: [], enclosing: [], visits: 0 };
    this.visit({ kind: 'reference', name: recordName }, [], [], walk);
    if (walk.visits > MAX_VISITS)
      this.onFault({ typeName: recordName }, `more than ${MAX_VISITS} paths lead to @${this.name} fields`);
    return walk.leaves;
  }

  /** A type inside itself is entered only along the paths that lead into it, and adds no annotations of its own. */
  private visit(type: Type, steps: readonly Step[], outer: readonly Pending[], walk: Walk): void {
    if (++walk.visits > MAX_VISITS || steps.length > LIMITS.jsonDepth) return;
    if (type.kind !== 'reference') return this.visitParts(type, steps, outer, walk, true);
    const named = this.types.named(type.name);
    const contributes = this.annotated.has(named.name) && !walk.enclosing.includes(named.name);
    if (!contributes && outer.length === 0) return;
    const pending = contributes ? [...outer, ...this.read(named, type, { typeName: named.name })] : outer;
    walk.enclosing.push(named.name);
    if (named.kind === 'typeref') this.visit(named.target, steps, pending, walk);
    else this.visitParts(named, steps, pending, walk, contributes);
    walk.enclosing.pop();
  }

  private visitParts(
    type: ResolvedType,
    steps: readonly Step[],
    pending: readonly Pending[],
    walk: Walk,
    contributes: boolean,
  ): void {
    const [winner] = pending;
    if (isLeaf(type) && winner?.annotation)
      walk.leaves.push({ steps, type, annotation: winner.annotation, site: winner.site });
    for (const [at, step] of stepsInto(type).entries()) {
      const next: Pending[] = pending
        .filter(({ path }) => path[0] === step.segment)
        .map((outer) => ({ ...outer, path: outer.path.slice(1) }));
      if (contributes && type.kind === 'record')
        next.push(...this.read(type.fields[at] ?? {}, step.type, { typeName: type.name, member: step.segment }));
      if (contributes || next.length > 0) this.visit(step.type, [...steps, step], next, walk);
    }
  }

  /** The type of what is annotated decides whether the value is the annotation itself or a map from paths to annotations. */
  private read({ properties }: Documented, type: Type, site: Site): Pending[] {
    const value = properties?.[this.name];
    if (value === undefined) return [];
    const resolved = this.types.resolve(type);
    if (isLeaf(resolved) || !isJsonObject(value))
      return isLeaf(resolved) || value !== null ? this.pending([], value, site) : [];
    if (!this.keyedByPath) return resolved.kind === 'array' ? this.pending(['*'], value, site) : [];
    return Object.entries(value).flatMap(([key, annotation]) => {
      if (isJsonObject(annotation) && isOnlyIndexTuning(annotation)) return [];
      const path = key.split('/').filter(Boolean);
      const end = key.startsWith('/') ? stepsAlong(this.types, type, path)?.at(-1) : undefined;
      if (end && isLeaf(this.types.resolve(end.type))) return this.pending(path, annotation ?? null, site);
      const example = `"/${stepsInto(resolved).at(-1)?.segment ?? '*'}"`;
      this.onFault(
        site,
        key.startsWith('/')
          ? `the @${this.name} path ${quote(key)} does not lead to a primitive or an enum`
          : `on this ${resolved.kind}, each key of @${this.name} must be a path such as ${example}, and ${quote(key)} is not`,
      );
      return [];
    });
  }

  private pending(path: readonly string[], annotation: Json, site: Site): Pending[] {
    if (annotation === null || isJsonObject(annotation)) return [{ path, annotation, site }];
    this.onFault(site, `@${this.name} must be an object, such as {}`);
    return [];
  }
}

/** `v3` tunes DataHub's third search index. An override that says nothing else leaves the inner annotation in force. */
function isOnlyIndexTuning(annotation: JsonObject): boolean {
  return Object.keys(annotation).join() === 'v3';
}

function typesWithAnnotation(types: TypeIndex, annotation: string): Set<string> {
  const annotated = new Set<string>();
  const users = new Map<string, string[]>();
  for (const type of types.byName.values()) {
    const holders = type.kind === 'record' ? [type, ...type.fields] : [type];
    if (holders.some(({ properties }) => properties?.[annotation] !== undefined)) annotated.add(type.name);
    for (const used of referencesOf(type)) appendTo(users, used, type.name);
  }
  for (const name of annotated) for (const user of users.get(name) ?? []) annotated.add(user);
  return annotated;
}
