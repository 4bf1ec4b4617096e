import type { Json } from '#base/json';

// As in DataHub, whose own model relies on it, an annotation's value of the wrong JSON type counts as absent.

export function stringOption(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function booleanOption(value: Json | undefined): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

export function numberOption(value: Json | undefined): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

export function stringsOption(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}
