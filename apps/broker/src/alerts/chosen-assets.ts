import { Failure, LIMITS, type Result } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import { GROUP_ASPECTS, SYSTEM, type Principal } from '#core/access';
import { MAX_PAGE_SIZE, type Choice } from '#core/api';
import type { Catalog, Search, Selection } from '#core/catalog';
import { checkEntityType, filterOf, parseCriterion, type SearchSchema } from '#core/indexing';

/** Up to this many URNs are looked up one by one, without first counting what the search finds. */
const FEW = 100;

export interface IndexPorts {
  readonly search: Search;
  readonly catalog: Catalog;
  readonly schema: SearchSchema;
  readonly principal: Principal;
}

/** The assets that a choice stands for now, under all their names. */
export class ChosenAssets {
  private total?: Promise<number>;
  private listed?: Promise<ReadonlySet<string>>;

  private constructor(
    private readonly ports: IndexPorts,
    /** Absent if only URNs are given, which need not exist. */
    private readonly selection: Selection | undefined,
    private readonly urns: readonly string[],
  ) {}

  /** Throws an `invalid` failure for a type or field that the model lacks. */
  static async of(
    ports: IndexPorts,
    { urns, query, types, filters, owner }: Choice,
    options?: Pick<Selection, 'includeSoftDeleted'>,
  ): Promise<ChosenAssets> {
    if ((query ?? types ?? filters ?? owner) === undefined) return new ChosenAssets(ports, undefined, urns ?? []);
    const [criteria = []] = filterOf(filters?.map((text) => valid(parseCriterion(ports.schema, text))) ?? []);
    const values = owner === undefined ? undefined : await withGroups(ports, owner);
    const owned = values ? [{ field: 'owners', values, condition: 'EQUAL', negated: false } as const] : [];
    const entityTypes = types?.map((name) => valid(checkEntityType(ports.schema, name)));
    const selection = { text: query, entityTypes, filter: [[...criteria, ...owned]], urns, merge: true, ...options };
    return new ChosenAssets(ports, selection, []);
  }

  count(): Promise<number> {
    const { search, principal } = this.ports;
    if (!this.selection) return Promise.resolve(this.urns.length);
    return (this.total ??= search.search({ ...this.selection, limit: 0 }, principal).then(({ total }) => total));
  }

  async all(): Promise<ReadonlySet<string>> {
    if ((await this.count()) > LIMITS.watchedAssets)
      throw new Failure(
        'tooLarge',
        `it chooses more than ${LIMITS.watchedAssets} assets: narrow it, or choose none, which takes all`,
      );
    return (this.listed ??= this.selection ? this.namesIn(this.selection) : this.givenNames());
  }

  /** Those of the URNs that are chosen. It lists whichever side is smaller. */
  async among(urns: readonly string[]): Promise<string[]> {
    const { selection } = this;
    if (urns.length === 0) return [];
    const listsAll =
      !selection || selection.urns || this.listed || (urns.length > FEW && (await this.count()) < urns.length);
    const names = listsAll ? await this.all() : await this.namesIn({ ...selection, urns });
    return names.size === 0 ? [] : urns.filter((urn) => names.has(urn));
  }

  private async givenNames(): Promise<ReadonlySet<string>> {
    const { search, principal } = this.ports;
    return new Set((await search.assetNames({ urns: this.urns, includeRemoved: true }, principal)).flat());
  }

  private async namesIn(selection: Selection): Promise<ReadonlySet<string>> {
    const names = new Set<string>();
    const query = { ...selection, sort: [{ field: 'urn', descending: false }], limit: MAX_PAGE_SIZE };
    let cursor: string | undefined;
    do {
      const page = await this.ports.search.search({ ...query, cursor }, this.ports.principal);
      for (const hit of page.results) for (const name of hit.names ?? [hit.urn]) names.add(name);
      ({ cursor } = page);
    } while (cursor !== undefined);
    return names;
  }
}

export async function withGroups({ catalog, principal }: IndexPorts, owner: string): Promise<string[]> {
  const type = entityTypeOf(owner);
  if (type === 'corpGroup') return [owner];
  if (type !== 'corpuser') throw new Failure('invalid', `owner: ${owner} is neither a user nor a group`);
  // Whoever reads by ownership is shown what their groups own, with or without a grant on their own profile.
  const isOwn = principal.traitRules('READ').some((rule) => rule.owner === owner);
  const memberships = await catalog.aspects(isOwn ? SYSTEM : principal, [owner], GROUP_ASPECTS);
  return [owner, ...memberships.flatMap(({ value }) => (value.groups ?? value.nativeGroups ?? []) as string[])];
}

function valid<T>(result: Result<T>): T {
  if (!result.ok) throw new Failure('invalid', result.error);
  return result.value;
}
