import { z } from 'zod';

/** A list of names in a query. DataHub's routes take the parameter repeated, or one value with commas. */
export const commaSeparated = z
  .union([z.string(), z.array(z.string())])
  .transform((given) => [given].flat().flatMap((text) => text.split(',').filter(Boolean)))
  .default([]);
