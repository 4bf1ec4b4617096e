import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

/** Markup, or what starts a list. Most descriptions have none, and parsing takes far longer than finding them did. */
const MAYBE_MARKUP = /[*`#[|~<>\\&]|(?<![\p{L}\p{N}])_|^\s*([-+=]|\d+[.)])/mu;
const PHRASING_PARENTS = new Set([
  'paragraph',
  'heading',
  'tableCell',
  'emphasis',
  'strong',
  'delete',
  'link',
  'linkReference',
]);
const OPTIONS = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };

/** Only so much is parsed, which bounds the work for one result. */
export const MAX_PARSED_LENGTH = 1500;

/** The start of some Markdown as the text that a page would show, on one line. */
export function plainText(markdown: string): string {
  const start = markdown.slice(0, MAX_PARSED_LENGTH).toWellFormed();
  const text = MAYBE_MARKUP.test(start) ? textOf(fromMarkdown(start, OPTIONS)) : start;
  return text.replace(/\s+/g, ' ').trim() + (markdown.length > MAX_PARSED_LENGTH ? '…' : '');
}

function textOf(node: Nodes): string {
  if ('children' in node) return node.children.map(textOf).join(PHRASING_PARENTS.has(node.type) ? '' : ' ');
  if ('alt' in node) return node.alt ?? '';
  return 'value' in node ? node.value : ' ';
}
