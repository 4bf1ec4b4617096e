import { quote } from '#base/errors';
import { parseUrn, type Urn } from '#base/urn';
import { simpleName, type Field } from '#model/pdl';
import type { RelationshipField } from '../model.js';
import type { TypeIndex } from '../type-index.js';
import type { Validator } from './findings.js';

export interface KeyShape {
  readonly entityName: string;
  readonly fields: readonly Field[];
}

/** DataHub keeps this rule in the Java classes of its typed URNs, so no schema states it. */
const TYPE_OF_FIRST_PART = new Map([
  ['dataset', 'dataPlatform'],
  ['dataJob', 'dataFlow'],
]);
const TYPED_URN = /^com\.linkedin\.common\.(\w+)Urn$/;
/** A column of a dataset on a platform is three deep. */
const MAX_CHECKED_DEPTH = 4;

export function partCountFault(urn: Urn, { entityName, fields }: KeyShape): string | undefined {
  if (urn.parts.length === fields.length) return undefined;
  const advice = urn.parts.length > fields.length ? '. Write %2C for a comma in a name' : '';
  return `a key of ${entityName} has the parts (${fields.map(({ name }) => name).join(', ')}), but this one has ${urn.parts.length}${advice}`;
}

/** The rules for a URN inside an aspect. One whose type is not registered only has to parse. */
export class UrnReferences {
  /** `keys` are by entity name in lower case. */
  constructor(
    private readonly types: TypeIndex,
    private readonly keys: ReadonlyMap<string, KeyShape>,
  ) {}

  validator(typeref: string | undefined, relationship: RelationshipField | undefined): Validator {
    const typed = this.keys.get(TYPED_URN.exec(typeref ?? '')?.[1]?.toLowerCase() ?? '');
    return (value, findings) => {
      if (typeof value !== 'string') return findings.mismatch('a URN', value);
      const parsed = parseUrn(value);
      if (!parsed.ok) findings.problem(parsed.error);
      else {
        const urn = parsed.value;
        const fault =
          this.shapeFault(urn, 1) ??
          (typed && this.typedFault(urn, typed)) ??
          (relationship && targetFault(urn, relationship));
        if (fault !== undefined) findings.problem(`${quote(value)}: ${fault}`);
      }
      return value;
    };
  }

  private shapeFault(urn: Urn, depth: number): string | undefined {
    const key = this.keys.get(urn.entityType) ?? this.keys.get(urn.entityType.toLowerCase());
    if (!key) return undefined;
    const [first = ''] = urn.parts;
    const fault = partCountFault(urn, key);
    if (fault !== undefined || urn.parts.length < 2 || !first.endsWith(')') || depth === MAX_CHECKED_DEPTH)
      return fault;
    const parent = parseUrn(first);
    return parent.ok ? this.shapeFault(parent.value, depth + 1) : undefined;
  }

  private typedFault(urn: Urn, { entityName, fields }: KeyShape): string | undefined {
    if (urn.namespace !== 'li' || urn.entityType !== entityName)
      return `this field takes only urn:li:${entityName}:...`;
    const parent = TYPE_OF_FIRST_PART.get(entityName);
    if (parent && !urn.parts[0]?.startsWith(`urn:li:${parent}:`)) return `its first part must be urn:li:${parent}:...`;
    for (const [at, field] of fields.entries()) {
      const type = this.types.resolve(field.type);
      if (type.kind === 'enum' && !type.symbols.some(({ name }) => name === urn.parts[at])) {
        return `its ${field.name} must be a symbol of ${simpleName(type.name)}: ${type.symbols.map(({ name }) => name).join(', ')}`;
      }
    }
    return undefined;
  }
}

function targetFault({ entityType }: Urn, { name, entityTypes }: RelationshipField): string | undefined {
  if (entityTypes.includes(entityType)) return undefined;
  const allowed = entityTypes.length > 0 ? `it takes ${entityTypes.join(', ')}` : 'its entityTypes list is empty';
  return `the relationship ${name} cannot point to the type ${entityType}: ${allowed}`;
}
