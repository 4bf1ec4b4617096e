/**
 * A namespace of terms in the full-text index. Each term is stored behind its channel's mark, so the index can tell how
 * strongly a word matched without reading the document.
 */
export interface Channel {
  /** A letter, then a letter or digit. It follows from the other traits alone, so it survives a change of model. */
  readonly mark: string;
  readonly boost: number;
  /** It holds every start of each word, so that a partial word is one lookup. */
  readonly prefixes: boolean;
  readonly searched: boolean;
  readonly completed: boolean;
}

export const MARK_LENGTH = 2;

/** Boosts are rounded to steps of 9%, between about 1/20,000 and 20,000. */
const STEPS_PER_DOUBLING = 8;
const MAX_STEP = 116;
const FIRST_MARK = parseInt('a0', 36);

/** The names of columns have one to themselves, in which a phrase can ask for a whole name. No boost has its mark. */
export const COLUMN_CHANNEL: Channel = { mark: 'zz', boost: 1, prefixes: false, searched: true, completed: false };

export function wordChannel(boost: number): Channel {
  return { ...marked(boost, 0), prefixes: false, searched: true, completed: false };
}

/** At least one of the two uses must be set. */
export function prefixChannel(boost: number, searched: boolean, completed: boolean): Channel {
  return { ...marked(boost, Number(searched) + 2 * Number(completed)), prefixes: true, searched, completed };
}

function marked(boost: number, use: number): Pick<Channel, 'mark' | 'boost'> {
  const exactStep = Math.log2(Math.max(boost, 0)) * STEPS_PER_DOUBLING;
  const step = Math.round(Math.min(Math.max(exactStep, -MAX_STEP), MAX_STEP));
  return { mark: (FIRST_MARK + (step + MAX_STEP) * 4 + use).toString(36), boost: 2 ** (step / STEPS_PER_DOUBLING) };
}
