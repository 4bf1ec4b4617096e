/** The first paragraph of Markdown, without its most common marks. It is shown as text. */
export function firstLine(markdown: string): string {
  const [paragraph = ''] = markdown
    .trim()
    .slice(0, 400)
    .split(/\n\s*\n/);
  return paragraph
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/^ *(#+|[>*+-]) |^```\w*|\*\*|~~|`/gm, '')
    .replace(/(?<!\w)([*_])(?=[^\s_])(.+?)\1(?!\w)/g, '$2');
}
