/** `Date.parse` for a text that starts with an ISO date, but NaN for a day that its month lacks, which that reads as one of the next. */
export function parseIsoTime(text: string): number {
  const day = text.slice(0, 10);
  return new Date(day).getUTCDate() === Number(day.slice(8)) ? Date.parse(text) : NaN;
}
