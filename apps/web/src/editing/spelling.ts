/** What names have in common if they differ only in case, accents, or how their words are joined. */
export function spellingOf(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\s_.-]|[\u0300-\u036f]/gu, '');
}
