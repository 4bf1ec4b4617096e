import { z } from 'zod';
import { messageOf, quote } from '#base/errors';
import type { AspectSpec, Model } from '#model/registry';
import type { Json, JsonObject, Mutator, Problem, Validator } from '#core/plugin-sdk';
import {
  mapLeaves,
  parseSelector,
  select,
  selectLeaves,
  selectType,
  type Selected,
  type Selector,
} from './field-selector.js';

/** A plugin that is set up by its `options` alone. */
export interface FieldRule {
  /** Why these options cannot work on these aspects, if they cannot. The hooks rely on options that passed. */
  optionsProblem(options: JsonObject, aspects: readonly AspectSpec[], model: Model): string | undefined;
}

const fieldOptions = z.strictObject({ field: z.string().optional(), fields: z.array(z.string()).optional() });
const rangeOptions = fieldOptions
  .extend({ min: z.number().optional(), max: z.number().optional() })
  .refine(({ min, max }) => min !== undefined || max !== undefined, 'give "min", "max" or both')
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, '"min" is above "max"');
const patternOptions = fieldOptions.extend({
  pattern: z.string().superRefine((source, context) => {
    try {
      expressionOf(source);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  }),
});

type FieldOptions = z.infer<typeof fieldOptions>;

/** The validators run before the commit, so they check what patches and mutators have made of a value. */
export const range: Validator<JsonObject, z.infer<typeof rangeOptions>> & FieldRule = {
  optionsProblem: checker(rangeOptions, ['int', 'long', 'float', 'double']),
  preCommit({ value }, { options }) {
    const { min = -Infinity, max = Infinity } = options;
    const bounds = [options.min !== undefined && `at least ${min}`, options.max !== undefined && `at most ${max}`];
    return checkFields(value, options, selectLeaves, (leaf) => {
      // A double may be the text "NaN" or "Infinity".
      const number = typeof leaf === 'bigint' ? leaf : Number(leaf);
      if (number >= min && number <= max) return undefined;
      return `${number} is out of range: it must be ${bounds.filter(Boolean).join(' and ')}`;
    });
  },
};

export const required: Validator<JsonObject, FieldOptions> & FieldRule = {
  optionsProblem: checker(fieldOptions),
  preCommit: ({ value }, { options }) =>
    checkFields(value, options, select, (found) => (isBlank(found) ? 'is required and must not be empty' : undefined)),
};

export const pattern: Validator<JsonObject, z.infer<typeof patternOptions>> & FieldRule = {
  optionsProblem: checker(patternOptions, ['string', 'enum']),
  preCommit({ value }, { options }) {
    const expression = expressionOf(options.pattern);
    return checkFields(value, options, selectLeaves, (leaf) =>
      typeof leaf !== 'string' || expression.test(leaf)
        ? undefined
        : `${quote(leaf)} does not match the pattern ${options.pattern}`,
    );
  },
};

export const lowercase: Mutator<JsonObject, FieldOptions> & FieldRule = {
  optionsProblem: checker(fieldOptions, ['string']),
  onWrite({ value }, { options }) {
    const lower = (leaf: Json): Json => (typeof leaf === 'string' ? leaf.toLowerCase() : leaf);
    return selectorsOf(options).reduce((aspect, selector) => mapLeaves(aspect, selector, lower) as JsonObject, value);
  },
};

/** Unicode mode gives `\p{L}` its meaning, but refuses what Java, Python and plain JavaScript take, such as `[\w-.]` or `\_`. */
function expressionOf(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch (error) {
    // Outside that mode an escaped letter without a meaning, such as Java's `\A`, would silently stand for itself.
    if (/\\[^\W\d_bBdDfnrsStvwW]/.test(source.replaceAll('\\\\', ''))) throw error;
    return new RegExp(source);
  }
}

function selectorsOf({ field, fields = [] }: FieldOptions): Selector[] {
  return [...(field === undefined ? [] : [field]), ...fields].map(parseSelector);
}

function checkFields(
  value: JsonObject | undefined,
  options: FieldOptions,
  find: (value: Json, selector: Selector) => Selected[],
  problemWith: (found: Json | undefined) => string | undefined,
): Problem[] {
  if (!value) return [];
  return selectorsOf(options)
    .flatMap((selector) => find(value, selector))
    .flatMap((found) => {
      const message = problemWith(found.value);
      return message ? [{ path: found.path, message }] : [];
    });
}

function isBlank(value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  if (typeof value === 'string') return value.trim() === '';
  return typeof value === 'object' && Object.keys(value).length === 0;
}

function checker(schema: z.ZodType<FieldOptions>, leafKinds?: readonly string[]): FieldRule['optionsProblem'] {
  return (options, aspects, model) => {
    const parsed = schema.safeParse(options);
    if (!parsed.success)
      return parsed.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ');
    const selectors = selectorsOf(parsed.data);
    if (selectors.length === 0) return 'give "field" or "fields"';
    for (const aspect of aspects) {
      for (const selector of selectors) {
        const leaf = selectType(model, aspect.record, selector);
        const place = [aspect.name, ...selector].join('.');
        if (!leaf.ok) return `${place}: ${leaf.error}`;
        if (leafKinds && !leafKinds.includes(leaf.value.kind))
          return `${place} is of type ${leaf.value.kind}, not ${leafKinds.join(' or ')}`;
      }
    }
    return undefined;
  };
}
