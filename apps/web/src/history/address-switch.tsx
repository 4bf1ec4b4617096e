import type { ReactNode } from 'react';
import { useAddress } from '../address.js';

/** A checkbox whose state is a parameter of the page's URL. */
export function AddressSwitch({ param, children }: { param: string; children: ReactNode }): ReactNode {
  const address = useAddress();
  return (
    <label className="row small nowrap fixed">
      <input
        type="checkbox"
        checked={address.get(param) !== undefined}
        onChange={({ target }) => address.replace({ [param]: target.checked || undefined })}
      />
      {children}
    </label>
  );
}
