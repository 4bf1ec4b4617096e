import { stringifyJson } from '#base/json';
import type { ItemStatement, StatedItem } from '#core/api';

const LEADS = { edit: 'edited by', pipeline: 'from', script: 'written by' };

/** A line for each item: who states it, and what a source says beneath an edit. */
export function sourceLines(items: readonly StatedItem[]): string[] {
  return items.map(({ path, value, statedBy, overrides }) => {
    const item = path.join(' > ');
    if (!overrides) return `${item}: ${statedBy.map(sourceText).join(', ')}`;
    const [people, sources] = [namesOf(statedBy), namesOf(overrides.statedBy) || 'a source'];
    if (value === undefined) return `${item}: removed by ${people}; ${sources} still sends it`;
    const says = overrides.isNew ? 'has since said' : 'says';
    return `${item}: edited by ${people}; ${sources} ${says} ${stringifyJson(overrides.value)}`;
  });
}

function sourceText({ kind, name }: ItemStatement): string {
  return `${LEADS[kind]} ${name}`;
}

function namesOf(statements: readonly ItemStatement[]): string {
  return statements.map(({ name }) => name).join(', ');
}
