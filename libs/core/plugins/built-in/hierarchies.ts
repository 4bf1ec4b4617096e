import { LIMITS } from '#base/errors';
import { memberOf } from '#base/json';
import type { Json, Validator } from '#core/plugin-sdk';

/** Where each aspect names the parent of its entity. */
const PARENT_PATHS = new Map([
  ['container', ['container']],
  ['documentInfo', ['parentDocument', 'document']],
  ['domainProperties', ['parentDomain']],
  ['glossaryNodeInfo', ['parentNode']],
]);

/**
 * No entity lies below itself. Only a change of parent is checked, so the members of a loop that is already stored can still
 * be edited, and given another parent.
 */
export const hierarchies: Validator = {
  preCommit({ urn, aspectName, value, previous }, { read }) {
    const steps = PARENT_PATHS.get(aspectName);
    if (!steps || parentIn(value, steps) === parentIn(previous, steps)) return undefined;
    const parentOf = (child: string): string | undefined => parentIn(read(child, aspectName), steps);
    const path = steps.join('.');

    const chain = new Set([urn]);
    let above = parentOf(urn);
    for (; above !== undefined && !chain.has(above); above = parentOf(above)) {
      if (chain.add(above).size > LIMITS.hierarchyDepth)
        return { path, message: `would nest deeper than the limit of ${LIMITS.hierarchyDepth} levels, or in a loop` };
    }
    if (above !== urn) return undefined;
    const loop = [...chain, urn].join(' -> ');
    return { path, message: `would make a loop: ${loop}. Give one of these another parent, or none` };
  },
};

function parentIn(value: Json | undefined, steps: readonly string[]): string | undefined {
  const parent = steps.reduce(memberOf, value);
  return typeof parent === 'string' ? parent : undefined;
}
