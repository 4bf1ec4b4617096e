import { simpleName, type Documented, type Field, type NamedType, type PrimitiveName, type Type } from '#model/pdl';
import type { Model } from '#model/registry';

const PREAMBLE = `// Written by \`cadastre model types\`. Run that again after a change to the model.

/** A number, or a bigint beyond 2^53. */
export type Long = number | bigint;

/** JSON has no literal for a number that is not finite, so those are strings. */
export type Double = number | 'NaN' | 'Infinity' | '-Infinity';`;

const OWN_NAMES = ['Long', 'Double', 'Aspects', 'EntityAspects'];
const PRIMITIVES: Readonly<Record<PrimitiveName, string>> = {
  int: 'number',
  long: 'Long',
  float: 'Double',
  double: 'Double',
  boolean: 'boolean',
  string: 'string',
  bytes: 'string',
  null: 'null',
};

/** TypeScript names by full name. */
type Names = ReadonlyMap<string, string>;

/** A TypeScript module with a type for each stored shape of a model. It imports nothing. */
export function modelTypes(model: Model): string {
  const names = namesOf(model.definition.types);
  const aspects = [...model.aspects.values()].map(({ name, record }) => `  ${name}: ${names.get(record.name)};`);
  const entities = [...model.entities.values()].map(
    ({ name, aspects }) => `  ${name}: ${literals([...aspects.keys()])};`,
  );
  return `${[
    PREAMBLE,
    ['/** The value of each aspect, by aspect name. */', 'export interface Aspects {', ...aspects, '}'].join('\n'),
    ["/** The names of each entity type's aspects. */", 'export interface EntityAspects {', ...entities, '}'].join(
      '\n',
    ),
    ...model.definition.types.map(
      (type) => `${comment(type, '')}export type ${names.get(type.name)} = ${bodyOf(type, names)};`,
    ),
  ].join('\n\n')}\n`;
}

/** A type has its simple name if no other wants it, and else its full name in one word. */
function namesOf(types: readonly NamedType[]): Names {
  const wanted = types.map(({ name }) => capitalised(simpleName(name)));
  const taken = new Set(OWN_NAMES);
  return new Map(
    types.map(({ name: fullName }) => {
      const simple = capitalised(simpleName(fullName));
      const isShared = taken.has(simple) || wanted.indexOf(simple) !== wanted.lastIndexOf(simple);
      let name = isShared ? fullName.split('.').map(capitalised).join('') : simple;
      while (taken.has(name)) name += '_';
      taken.add(name);
      return [fullName, name];
    }),
  );
}

/** Aliases and not interfaces, so that each is assignable to the plugin SDK's `JsonObject`. */
function bodyOf(type: NamedType, names: Names): string {
  switch (type.kind) {
    case 'record':
      return type.fields.length === 0
        ? '{ [field: string]: never }'
        : ['{', ...type.fields.map((field) => fieldOf(field, names)), '}'].join('\n');
    case 'enum':
      return literals(type.symbols.map(({ name }) => name));
    case 'typeref':
      return typeOf(type.target, names);
    case 'fixed':
      return 'string';
  }
}

/** A default is not written into the stored value, so a field that has one may be absent. */
function fieldOf(field: Field, names: Names): string {
  const mayBeAbsent = field.optional || field.default !== undefined;
  return `${comment(field, '  ')}  ${field.name}${mayBeAbsent ? '?' : ''}: ${typeOf(field.type, names)};`;
}

function typeOf(type: Type, names: Names): string {
  switch (type.kind) {
    case 'reference':
      return names.get(type.name) ?? 'never';
    case 'array':
      return type.items.kind === 'union' ? `(${typeOf(type.items, names)})[]` : `${typeOf(type.items, names)}[]`;
    case 'map':
      return `{ [key: string]: ${typeOf(type.values, names)} }`;
    case 'union':
      return (
        type.members
          .map(({ key, type: member }) => (key === 'null' ? 'null' : `{ '${key}': ${typeOf(member, names)} }`))
          .join(' | ') || 'never'
      );
    default:
      return PRIMITIVES[type.kind];
  }
}

function literals(values: readonly string[]): string {
  return values.map((value) => `'${value}'`).join(' | ') || 'never';
}

function comment({ doc, properties }: Documented, indent: string): string {
  const words = [doc, properties?.deprecated ? '@deprecated' : '']
    .join(' ')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return words && `${indent}/** ${words.replaceAll('*/', '*\\/')} */\n`;
}

function capitalised(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}
