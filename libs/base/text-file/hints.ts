const HINTS: readonly (readonly [RegExp, string])[] = [
  [/^ *\t/, 'indent with spaces, not tabs'],
  [/\u00a0/, 'the line holds a no-break space'],
  [/^`/, 'remove the Markdown fence'],
  [/^\//, 'comments do not start with "/" in YAML, and JSON has none'],
];

/** What a parser's message leaves out, for the slips of pasted and hand-edited text. Empty, or with its leading space. */
export function hintFor(line = ''): string {
  const [, hint] = HINTS.find(([pattern]) => pattern.test(line)) ?? [];
  return hint ? ` (${hint})` : '';
}
