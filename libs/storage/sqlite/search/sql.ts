/** A piece of SQL with its parameters. */
export class Sql {
  constructor(
    readonly text: string,
    readonly parameters: readonly (string | number)[] = [],
  ) {}
}

/** Builds SQL in which every value is a bound parameter. */
export function sql(literals: TemplateStringsArray, ...values: (Sql | string | number)[]): Sql {
  let text = literals[0] ?? '';
  const parameters: (string | number)[] = [];
  for (const [at, value] of values.entries()) {
    text += (value instanceof Sql ? value.text : '?') + (literals[at + 1] ?? '');
    if (value instanceof Sql) for (const parameter of value.parameters) parameters.push(parameter);
    else parameters.push(value);
  }
  return new Sql(text, parameters);
}

export function joinSql(pieces: readonly Sql[], separator: string): Sql {
  const parameters: (string | number)[] = [];
  for (const piece of pieces) for (const parameter of piece.parameters) parameters.push(parameter);
  return new Sql(pieces.map((piece) => piece.text).join(separator), parameters);
}

/** The JSON path of a field's values in `search_fields`. */
export function fieldPath(field: string): string {
  return `$.${JSON.stringify(field)}`;
}
