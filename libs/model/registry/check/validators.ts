import { LIMITS } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import { simpleName, type Field, type Type } from '#model/pdl';
import type { CheckedValue, RelationshipField, ResolvedType } from '../model.js';
import { isLeaf, type TypeIndex } from '../type-index.js';
import {
  arrayValidator,
  mapValidator,
  recordValidator,
  unionValidator,
  unwrapping,
  type FieldSlot,
} from './containers.js';
import { Findings, type Validator } from './findings.js';
import { enumValidator, fixedValidator, PRIMITIVE_VALIDATORS } from './scalars.js';
import type { UrnReferences } from './urn-reference.js';

/** The relationships at or below the place that a validator is compiled for, which is `depth` segments into the aspect. */
interface Place {
  readonly relationships: readonly RelationshipField[];
  readonly depth: number;
}

const UNRELATED: Place = { relationships: [], depth: 0 };

/** Compiles types into closures. A named type is compiled once, and again only where a relationship runs through it. */
export class Validators {
  private readonly shared = new Map<string, Validator>();

  /** Without `urns`, a URN is any string. */
  constructor(
    private readonly types: TypeIndex,
    private readonly urns?: UrnReferences,
  ) {}

  checker(type: Type, relationships: readonly RelationshipField[] = []): (value: Json) => CheckedValue {
    let validator: Validator | undefined;
    return (value) => {
      validator ??= this.compile(type, { relationships, depth: 0 });
      const findings = new Findings();
      const checked = validator(value, findings) as JsonObject;
      return { value: checked, problems: findings.problems, warnings: findings.warnings };
    };
  }

  private compile(type: Type, place: Place): Validator {
    const resolved = this.types.resolve(type);
    const [relationship] = place.relationships;
    if (resolved.kind === 'string' && this.urns) {
      const typeref = this.types.urnTyperef(type);
      if (typeref ?? relationship) return this.urns.validator(typeref, relationship);
    }
    return type.kind === 'reference' && !relationship ? this.named(type.name, resolved) : this.build(resolved, place);
  }

  private named(name: string, resolved: ResolvedType): Validator {
    const known = this.shared.get(name);
    if (known) return known;
    // A type that contains itself finds this stand-in, which is the only way for a check to recurse without end.
    this.shared.set(name, (value, findings) => {
      if (findings.depth >= LIMITS.jsonDepth)
        return findings.mismatch(`at most ${LIMITS.jsonDepth} levels of nesting`, value);
      findings.depth++;
      const checked = validator(value, findings);
      findings.depth--;
      return checked;
    });
    const validator = this.build(resolved, UNRELATED);
    this.shared.set(name, validator);
    return validator;
  }

  private build(type: ResolvedType, place: Place): Validator {
    switch (type.kind) {
      case 'record':
        return recordValidator(
          simpleName(type.name),
          new Map(type.fields.map((field) => [field.name, this.field(field, place)])),
        );
      case 'array':
        return arrayValidator(this.compile(type.items, inside(place, '*')));
      case 'map':
        return mapValidator({
          check: this.compile(type.values, inside(place, '*')),
          keepsNull: this.holdsNull(type.values),
        });
      case 'union':
        return unionValidator(
          new Map(type.members.map((member) => [member.key, this.compile(member.type, inside(place, member.key))])),
          type.members
            .filter((member) => !member.aliased && isLeaf(this.types.resolve(member.type)))
            .map(({ key }) => key),
        );
      case 'enum':
        return enumValidator(type);
      case 'fixed':
        return fixedValidator(type.size);
      default:
        return PRIMITIVE_VALIDATORS[type.kind];
    }
  }

  private field(field: Field, place: Place): FieldSlot {
    const check = this.compile(field.type, inside(place, field.name));
    return {
      check: field.optional ? this.withAvroSpelling(this.types.resolve(field.type), check) : check,
      required: !field.optional && field.default === undefined,
      keepsNull: this.holdsNull(field.type),
    };
  }

  /** For the value of an optional field. */
  private withAvroSpelling(type: ResolvedType, check: Validator): Validator {
    const [only, ...others] = type.kind === 'union' ? type.members : [];
    // To Avro an optional union of one member is just that member, so Python's client sends it bare.
    if (only && others.length === 0 && isLeaf(this.types.resolve(only.type)))
      return (value, findings) => check(typeof value === 'object' ? value : { [only.key]: value }, findings);
    const wrapper = this.avroWrapper(type);
    return wrapper ? unwrapping(wrapper, check) : check;
  }

  /** The key that Avro would wrap a value of this type in, unless a real value could look the same. */
  private avroWrapper(type: ResolvedType): string | undefined {
    if (type.kind === 'union') return undefined;
    if (type.kind === 'record' && !type.name.includes('.')) return undefined;
    if (type.kind !== 'map') return 'name' in type ? type.name : type.kind;
    const values = this.types.resolve(type.values);
    return isLeaf(values) || values.kind === 'array' ? 'map' : undefined;
  }

  private holdsNull(type: Type): boolean {
    const resolved = this.types.resolve(type);
    return (
      resolved.kind === 'null' || (resolved.kind === 'union' && resolved.members.some(({ key }) => key === 'null'))
    );
  }
}

function inside({ relationships, depth }: Place, segment: string): Place {
  return { relationships: relationships.filter(({ path }) => path[depth] === segment), depth: depth + 1 };
}
