import { Combine } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageHeading } from '../ui/controls.js';
import { Empty } from '../ui/states.js';
import { TwinPairs } from './twin-pairs.js';

export default function TwinsPage(): ReactNode {
  return (
    <div className="stack narrow-page">
      <PageHeading title="Twins">
        Datasets whose names differ only in case or quoting. Joined, they are one asset in search, lineage and impact.
      </PageHeading>
      <TwinPairs empty={<Empty icon={Combine} title="No twins are left to decide" />} />
    </div>
  );
}
