import type { ReactNode } from 'react';
import { Clipped } from './clipped.js';
import { LinkedText } from './links.js';

/** Indented lines, or the brackets of JSON. */
const LOOKS_LIKE_CODE = /\n[ \t]+\S|^[[{].*[\]}]$/s;

/** A string of unknown kind: a link, a sentence, or a page of code. */
export function StoredText({ text }: { text: string }): ReactNode {
  if (text === '') return <span className="muted">Empty</span>;
  return (
    <Clipped text={text}>
      {LOOKS_LIKE_CODE.test(text) ? <div className="mono">{text}</div> : <LinkedText text={text} />}
    </Clipped>
  );
}
