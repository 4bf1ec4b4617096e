/** In the form that `--as-of` and `--since` take. */
export function timeText(time: number): string {
  return new Date(time).toISOString();
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
