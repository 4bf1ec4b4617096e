import type { Message, Words } from './message.js';

/** An Adaptive Card, for a Teams workflow's webhook. A `TextRun`, unlike a `TextBlock`, is not read as Markdown. */
export function teamsBody({ title, paragraphs }: Message): object {
  const heading = { type: 'RichTextBlock', inlines: [{ ...runOf({ text: title, bold: true }), size: 'Medium' }] };
  const lines = paragraphs.flatMap((paragraph) =>
    paragraph.map((line, at) => ({
      type: 'RichTextBlock',
      spacing: at === 0 ? 'Medium' : 'None',
      inlines: line.map(runOf),
    })),
  );
  const content = { type: 'AdaptiveCard', version: '1.4', msteams: { width: 'Full' }, body: [heading, ...lines] };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

function runOf({ text, url, bold }: Words): object {
  return {
    type: 'TextRun',
    text,
    weight: bold ? 'Bolder' : undefined,
    selectAction: url && { type: 'Action.OpenUrl', url },
  };
}
