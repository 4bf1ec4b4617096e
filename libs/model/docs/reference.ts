import { stringifyJson } from '#base/json';
import { simpleName, type Documented, type Field, type NamedType, type Type } from '#model/pdl';
import type { AspectSpec, EntitySpec, Leaf, Model, SearchField } from '#model/registry';
import { edgeKindsOf, lineageOf, mermaid, type Arrow, type EdgeKind } from './edges.js';
import { blocks, code, heading, link, section, table, text } from './markdown.js';

/** A Markdown reference of a whole model, as one page. The entity types named in `first` lead it. */
export function modelReference(model: Model, first: readonly string[] = []): string {
  const entities = [...model.entities.values()].sort(
    (a, b) => Number(first.includes(b.name)) - Number(first.includes(a.name)) || a.name.localeCompare(b.name, 'en'),
  );
  const edges = edgeKindsOf(model);
  const lineage = lineageOf(edges);
  const otherTypes = model.definition.types.filter(({ name }) => !model.aspectOfRecord(name));
  const page = blocks(
    '# Metadata model',
    `Registries: ${model.definition.registries.map(({ id }) => text(id)).join(', ')}.`,
    table(
      ['Entity type', 'Aspects', 'Description'],
      entities.map(({ name, aspects, doc }) => [entityLink(name, model), String(aspects.size), text(doc)]),
    ),
    section('## Lineage', blocks('Arrows run from upstream to downstream.', mermaid(lineage))),
    '## Entity types',
    ...entities.map((entity) => entitySection(entity, edges, lineage, model)),
    '## Aspects',
    ...[...model.aspects.values()].map((aspect) => aspectSection(aspect, model)),
    '## Types',
    ...otherTypes.map((type) =>
      blocks(
        heading(simpleName(type.name), `type-${type.name}`),
        `${code(type.name)}. ${described(type)}`.trim(),
        typeBody(type),
      ),
    ),
  );
  return `${page}\n`;
}

function entitySection(
  entity: EntitySpec,
  edges: readonly EdgeKind[],
  lineage: readonly Arrow[],
  model: Model,
): string {
  const { name, keyAspect } = entity;
  const aspects = [...entity.aspects.values()];
  const outgoing = edges.filter(({ source }) => source === name);
  const incoming = edges.filter(({ target }) => target === name);
  const parts = keyAspect.record.fields.map((field) => `<${field.name}>`).join(',');
  const neighbours = (direction: string, own: 'from' | 'to', other: 'from' | 'to'): string[][] =>
    lineage
      .filter((arrow) => arrow[own] === name)
      .map((arrow) => [direction, entityLink(arrow[other], model), text(arrow.label)]);
  return blocks(
    heading(name, `entity-${name}`),
    text(entity.doc),
    `URN: ${code(`urn:li:${name}:${keyAspect.record.fields.length > 1 ? `(${parts})` : parts}`)}`,
    `Aspects: ${aspects.map(aspectLink).join(', ')}`,
    section(
      '#### Searchable fields',
      table(
        ['Name', 'Type', 'Field', 'Used for'],
        aspects.flatMap((aspect) => aspect.searchFields.map((field) => searchRow(field, aspect))),
      ),
    ),
    section('#### Outgoing relationships', edgeTable(outgoing, 'target', model)),
    section('#### Incoming relationships', edgeTable(incoming, 'source', model)),
    section(
      '#### Lineage',
      table(
        ['Direction', 'Entity type', 'Relationship'],
        [...neighbours('upstream', 'to', 'from'), ...neighbours('downstream', 'from', 'to')],
      ),
    ),
    mermaid(
      [...outgoing, ...incoming].map(({ source, target, relationship }) => ({
        from: source,
        to: target,
        label: relationship.name,
      })),
    ),
  );
}

function searchRow(field: SearchField, aspect: AspectSpec): string[] {
  const uses = [
    field.queryByDefault && 'text search',
    field.enableAutocomplete && 'autocomplete',
    field.addToFilters ? 'facet' : 'filter',
  ];
  return [code(field.fieldName), field.fieldType, pathOf(aspect.name, field), uses.filter(Boolean).join(', ')];
}

/** One row for each annotated field, with all the types at its other end. */
function edgeTable(edges: readonly EdgeKind[], end: 'source' | 'target', model: Model): string {
  const rows = new Map<string, { name: string; ends: string[] }>();
  for (const edge of edges) {
    const path = pathOf(edge.aspectName, edge.relationship);
    rows.set(path, {
      name: edge.relationship.name,
      ends: [...(rows.get(path)?.ends ?? []), entityLink(edge[end], model)],
    });
  }
  return table(
    ['Relationship', end === 'target' ? 'To' : 'From', 'Field'],
    [...rows].map(([path, { name, ends }]) => [text(name), ends.join(', '), path]),
  );
}

function aspectSection({ name, record, timeseries }: AspectSpec, model: Model): string {
  const holders = [...model.entities.values()]
    .filter(({ aspects }) => aspects.has(name))
    .map((entity) => entityLink(entity.name, model));
  return blocks(
    `<a id="type-${record.name}"></a>${heading(name, `aspect-${name}`)}`,
    described(record),
    `${timeseries ? 'Timeseries' : 'Versioned'} aspect of ${holders.join(', ') || 'no entity type'}. Record: ${code(record.name)}.`,
    typeBody(record),
  );
}

function typeBody(type: NamedType): string {
  switch (type.kind) {
    case 'record':
      return table(
        ['Field', 'Type', 'Required', 'Description'],
        type.fields.map((field) => [code(field.name), typeLink(field.type), presenceOf(field), described(field)]),
      );
    case 'enum':
      return table(
        ['Symbol', 'Description'],
        type.symbols.map((symbol) => [code(symbol.name), described(symbol)]),
      );
    case 'typeref':
      return `Stands for ${typeLink(type.target)}.`;
    case 'fixed':
      return `Exactly ${type.size} bytes.`;
  }
}

function typeLink(type: Type): string {
  switch (type.kind) {
    case 'reference':
      return link(simpleName(type.name), `type-${type.name}`);
    case 'array':
      return `array of ${typeLink(type.items)}`;
    case 'map':
      return `map of ${typeLink(type.values)}`;
    case 'union':
      return `one of (${type.members.map((member) => (member.aliased ? `${code(member.key)}: ` : '') + typeLink(member.type)).join(', ')})`;
    default:
      return type.kind;
  }
}

function presenceOf(field: Field): string {
  if (field.default !== undefined) return `no, default ${code(stringifyJson(field.default))}`;
  return field.optional ? 'no' : 'yes';
}

function described({ doc, properties }: Documented): string {
  const deprecated = properties?.deprecated ?? properties?.Deprecated;
  const note =
    typeof deprecated === 'string' ? `**Deprecated:** ${text(deprecated)}` : deprecated ? '**Deprecated.**' : '';
  return `${text(doc)} ${note}`.trim();
}

function pathOf(aspectName: string, { path }: Leaf): string {
  return code([aspectName, ...path].join('/'));
}

/** A relationship may name a type that is not registered. */
function entityLink(name: string, model: Model): string {
  return model.entities.has(name) ? link(name, `entity-${name}`) : text(name);
}

function aspectLink({ name }: AspectSpec): string {
  return link(name, `aspect-${name}`);
}
