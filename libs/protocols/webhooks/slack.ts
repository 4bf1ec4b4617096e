import type { Line, Message, Words } from './message.js';

const ESCAPES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** For an incoming webhook. Slack reads no markup in the elements of rich text. `text` is what a notification shows. */
export function slackBody({ title, paragraphs }: Message): object {
  return {
    text: title.replace(/[&<>]/g, (character) => ESCAPES[character] ?? ''),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [[[{ text: title, bold: true }]], ...paragraphs].map(blockOf),
  };
}

function blockOf(lines: readonly Line[]): object {
  const words = lines.flatMap((line, at) => (at === 0 ? line : [{ text: '\n' }, ...line]));
  return { type: 'rich_text', elements: [{ type: 'rich_text_section', elements: words.map(elementOf) }] };
}

/** Slack refuses an element without text. */
function elementOf({ text, url, bold }: Words): object {
  return { type: url ? 'link' : 'text', text: text || ' ', url, style: bold ? { bold } : undefined };
}
