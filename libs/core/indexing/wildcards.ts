import { fold } from './words.js';

const ANCHORS = {
  value: ['^', '$'],
  word: [String.raw`(?<![\p{L}\p{N}])`, String.raw`(?![\p{L}\p{N}])`],
} as const;

/** Text in which only `*` is a wildcard, as a pattern. */
export function starPattern(text: string): string {
  return text.replace(/[\\?]/g, '\\$&');
}

/**
 * Tests folded text against a pattern in which `*` is any run of characters, `?` is one, and `\` makes the next one plain. The pattern
 * must span the whole value, or whole words of it. Its pieces are found one after another, so no pattern makes it backtrack.
 */
export function wildcardTest(pattern: string, span: keyof typeof ANCHORS): (folded: string) => boolean {
  const [start, end] = ANCHORS[span];
  const sources = [''];
  for (const [token, plain] of fold(pattern).matchAll(/\\(.)|./gsu)) {
    if (token === '*') sources.push('');
    else
      sources.push(`${sources.pop()}${token === '?' ? '.' : `\\u{${(plain ?? token).codePointAt(0)?.toString(16)}}`}`);
  }
  const pieces = sources.map(
    (source, at) => new RegExp(`${at === 0 ? start : ''}${source}${at === sources.length - 1 ? end : ''}`, 'gsu'),
  );
  return (folded) => {
    let from = 0;
    return pieces.every((piece) => {
      piece.lastIndex = from;
      const found = piece.test(folded);
      from = piece.lastIndex;
      return found;
    });
  };
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]/.test(pattern.replace(/\\./gs, ''));
}

export function unescaped(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}
