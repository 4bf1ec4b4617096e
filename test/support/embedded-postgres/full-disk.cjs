// Preloaded into every thread of a server: while the file FULL_DISK exists, writes to files fail as on a full disk.
const fs = process.getBuiltinModule('node:fs');

const { writeSync } = fs;
fs.writeSync = (descriptor, ...rest) => {
  if (descriptor > 2 && fs.existsSync(process.env.FULL_DISK))
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  return writeSync(descriptor, ...rest);
};
