import type { GraphQLResolveInfo } from 'graphql';
import type { EntityRef } from '../reads.js';

type Path = GraphQLResolveInfo['path'];

const holders = new WeakMap<Path, EntityRef>();

/** Says that all beneath this field is stored in that entity's aspects. */
export function noteHolder({ path }: GraphQLResolveInfo, entity: EntityRef): void {
  holders.set(path, entity);
}

/** The entity whose aspect holds the value of a field. A stored tag or column does not say so itself. */
export function holderOf(info: GraphQLResolveInfo): EntityRef | undefined {
  let path: Path | undefined = info.path;
  while (path && !holders.has(path)) path = path.prev;
  return path && holders.get(path);
}
