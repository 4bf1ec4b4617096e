/** A piece of SQL with its parameters. */
export class Sql {
  constructor(
    readonly text: string,
    readonly parameters: readonly (string | number)[] = [],
  ) {}
}

/** Builds SQL in which every value is a bound parameter. */
export function sql(literals: TemplateStringsArray, ...values: (Sql | string | number)[]): Sql {
  const pieces = values.map((value) => (value instanceof Sql ? value : new Sql('?', [value])));
  return new Sql(
    literals.map((literal, at) => literal + (pieces[at]?.text ?? '')).join(''),
    pieces.flatMap((piece) => piece.parameters),
  );
}

export function joinSql(pieces: readonly Sql[], separator: string): Sql {
  return new Sql(
    pieces.map((piece) => piece.text).join(separator),
    pieces.flatMap((piece) => piece.parameters),
  );
}

/** The JSON path of a field's values in `search_fields`. */
export function fieldPath(field: string): string {
  return `$.${JSON.stringify(field)}`;
}
