import type { CSSProperties } from 'react';
import { partsOf } from '#base/urn';

/** Near the colours that people know these by. */
const KNOWN_HUES = new Map(
  Object.entries({
    airflow: 170,
    bigquery: 255,
    databricks: 30,
    dbt: 40,
    kafka: 330,
    looker: 295,
    postgres: 265,
    powerbi: 90,
    s3: 55,
    snowflake: 225,
  }),
);

/** Each platform keeps one hue on every page, in place of a logo from outside. */
export function hueOf(platformUrn: string): CSSProperties {
  const name = partsOf(platformUrn)[0] ?? platformUrn;
  const hue = KNOWN_HUES.get(name) ?? [...name].reduce((hash, letter) => (hash * 37 + letter.charCodeAt(0)) % 359, 11);
  return { '--hue': hue } as CSSProperties;
}
