import type { ReactNode } from 'react';

export function TableHead({ headings }: { headings: readonly string[] }): ReactNode {
  return (
    <thead>
      <tr>
        {headings.map((heading) => (
          <th key={heading}>{heading}</th>
        ))}
      </tr>
    </thead>
  );
}
