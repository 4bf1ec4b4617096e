/** Text from a model, made to stay text on one line, in a table cell too. */
export function text(raw: string | undefined): string {
  return oneLine(raw ?? '').replace(/[\\`*_[\]<>|&#~]/g, '\\$&');
}

export function code(raw: string): string {
  return `\`${oneLine(raw).replaceAll('`', "'").replaceAll('|', '\\|')}\``;
}

export function link(label: string, anchor: string): string {
  return `[${text(label)}](#${anchor})`;
}

/** With an anchor of its own, since an entity type, an aspect and a record may share a name. */
export function heading(title: string, anchor: string): string {
  return `<a id="${anchor}"></a>\n\n### ${text(title)}`;
}

/** Empty if there are no rows. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Empty if there is no body. */
export function section(title: string, body: string): string {
  return body && `${title}\n\n${body}`;
}

export function blocks(...parts: readonly string[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function oneLine(raw: string): string {
  return raw.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}
