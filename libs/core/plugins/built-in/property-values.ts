import { quote } from '#base/errors';
import { parseIsoTime } from '#base/time';
import { parseUrn } from '#core/plugin-sdk';

export type PropertyValue = { string?: string; double?: number | bigint | string };

export type PropertyDefinition = {
  qualifiedName: string;
  valueType: string;
  typeQualifier?: { allowedTypes?: string[] };
  allowedValues?: { value: PropertyValue }[];
  allowedPlatforms?: string[];
  cardinality?: 'SINGLE' | 'MULTIPLE';
  immutable?: boolean;
  version?: string;
};

/** DataHub's limit, kept so that an export can be loaded there. */
const MAX_VALUE_BYTES = 32_766;

/** Why a value is not of the definition's type, if it is not. */
export function valueProblem({ string: text }: PropertyValue, definition: PropertyDefinition): string | undefined {
  const type = unqualified(definition.valueType);
  if (type === 'number') return text === undefined || isNumeric(text) ? undefined : `${quote(text)} is not a number`;
  if (text === undefined) return `must be {"string": ...}, because the property's type is ${type}`;
  if (Buffer.byteLength(text) > MAX_VALUE_BYTES) return `is longer than ${MAX_VALUE_BYTES} bytes`;
  if (type === 'date') return isDate(text) ? undefined : `${quote(text)} is not a date of the form 2026-01-31`;
  return type === 'urn' ? urnProblem(text, definition.typeQualifier?.allowedTypes ?? []) : undefined;
}

function isNumeric(text: string): boolean {
  return text.trim() !== '' && Number.isFinite(Number(text));
}

function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(parseIsoTime(text));
}

function urnProblem(text: string, allowedTypes: string[]): string | undefined {
  const urn = parseUrn(text);
  if (!urn.ok) return urn.error;
  const allowed = allowedTypes.map(unqualified);
  if (allowed.length === 0 || allowed.includes(urn.value.entityType)) return undefined;
  return `${quote(text)} must be a URN of type ${allowed.join(' or ')}`;
}

/** `string` for `urn:li:dataType:datahub.string`. */
function unqualified(typeUrn: string): string {
  return typeUrn.replace(/^urn:li:\w+:(datahub\.)?/, '');
}
