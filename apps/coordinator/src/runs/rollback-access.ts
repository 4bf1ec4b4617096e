import { Failure } from '#base/errors';
import { gainOf, hasTraitRules, isAllowed, statedIn, TRAIT_PATHS, type Principal, type Stated } from '#core/access';
import type { Draft } from '#core/events';

/** Judges a rollback as one write, by the state before it, though it commits in pieces. */
export class RollbackAccess {
  /** What its earlier pieces have replaced. */
  private readonly replaced = new Map<string, readonly string[]>();

  constructor(private readonly principal: Principal) {}

  /** Gives those of a piece's entities that the caller may read, or why it is refused. `now` is the state that it was planned on. */
  judge(urns: readonly string[], drafts: readonly Draft[], now: Stated, after: Stated): ReadonlySet<string> | Failure {
    const { principal } = this;
    const before: Stated = (urn, aspectName) => this.replaced.get(`${aspectName} ${urn}`) ?? now(urn, aspectName);
    if (!urns.every((urn) => isAllowed(principal, 'WRITE', urn, before))) return lacksWrite(principal);
    for (const draft of drafts) {
      const gain = gainOf(principal, draft, before, after);
      if (gain === undefined) continue;
      const cause = `${draft.urn}: undoing its ${draft.aspectName} would give ${principal.actor} ${gain}`;
      return new Failure(
        'forbidden',
        `${cause}, and a write may not widen its writer's access. Ask somebody else to do it`,
      );
    }
    return new Set(urns.filter((urn) => isAllowed(principal, 'READ', urn, before)));
  }

  noteLogged(drafts: readonly Draft[]): void {
    if (!hasTraitRules(this.principal)) return;
    for (const { urn, aspectName, previousValue } of drafts) {
      const key = `${aspectName} ${urn}`;
      if (TRAIT_PATHS.has(aspectName) && !this.replaced.has(key))
        this.replaced.set(key, statedIn(urn, aspectName, previousValue));
    }
  }
}

export function lacksWrite({ actor }: Principal): Failure {
  return new Failure('forbidden', `${actor} lacks WRITE on some of the entities that this run changed`);
}
