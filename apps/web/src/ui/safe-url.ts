const SAFE_SCHEMES = new Set(['http:', 'https:', 'mailto:']);

/** The URL if it is absolute and following it cannot run code; else nothing. */
export function safeUrl(text: string | undefined): string | undefined {
  const url = text !== undefined && URL.canParse(text) ? new URL(text) : undefined;
  return url && SAFE_SCHEMES.has(url.protocol) ? url.href : undefined;
}
