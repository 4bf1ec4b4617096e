import { isEditable, schemaOf, statementsOf, type StoredEntity } from '#core/profile';
import type { Column, EntityView } from '../registry/entity-view.js';
import type { Cover } from './covered-texts.js';
import { viewsOf } from '../profile/asset-names.js';

function withoutEdits(entity: EntityView): StoredEntity[] {
  return viewsOf(entity).map(({ urn, aspects }) => ({
    urn,
    aspects: Object.fromEntries([...aspects].filter(([name]) => !isEditable(name))),
  }));
}

export function entityCover(entity: EntityView): Cover | undefined {
  const { description: text, describedIn: from = [] } = entity;
  const source = statementsOf(withoutEdits(entity)).description;
  const isCovered = text && source && text !== source.text && from.some(({ aspect }) => isEditable(aspect));
  return isCovered ? { edited: { text, from }, source } : undefined;
}

export function columnCovers(entity: EntityView): (Cover & { column: Column })[] {
  const edited = entity.columns?.filter(({ description }) => description?.edited) ?? [];
  if (edited.length === 0) return [];
  const { columns } = schemaOf(withoutEdits(entity), []);
  const sourceTexts = new Map(columns.map(({ fieldPath, description }) => [fieldPath, description]));
  return edited.flatMap((column) => {
    const [edited, source] = [column.description, sourceTexts.get(column.fieldPath)];
    return edited && source && edited.text !== source.text ? { column, edited, source } : [];
  });
}
