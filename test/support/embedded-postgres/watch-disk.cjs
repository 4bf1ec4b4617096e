// Preloaded into every thread of owner.js: adds a byte to WATCHED/syncs for each fsync, and fails it while WATCHED/broken exists.
const fs = process.getBuiltinModule('node:fs');

const { fsyncSync } = fs;
fs.fsyncSync = (descriptor) => {
  if (fs.existsSync(`${process.env.WATCHED}/broken`)) throw new Error('EIO');
  fsyncSync(descriptor);
  fs.appendFileSync(`${process.env.WATCHED}/syncs`, '.');
};
