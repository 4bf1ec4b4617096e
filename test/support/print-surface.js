// Prints the commands of the build, and what the package exports, as JSON.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { createProgram } from '../../dist/apps/cli/src/program.js';

function commandsUnder(command, name) {
  const parts = [
    ...command.registeredArguments.map(
      ({ required, variadic }, at) => `argument ${at + 1}${variadic ? '...' : ''}${required ? '' : '?'}`,
    ),
    ...command.options.flatMap(({ short, long, required }) =>
      [short, long].filter(Boolean).map((flag) => (required ? `${flag} VALUE` : flag)),
    ),
    ...new Set(command.helpInformation().match(/CADASTRE_[A-Z_]+/g)),
  ];
  return [[name, parts], ...command.commands.flatMap((each) => commandsUnder(each, `${name} ${each.name()}`))];
}

function declaredNames(file) {
  const program = ts.createProgram([file], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  return checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map(({ name }) => name);
}

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const exports = {
  bin: Object.entries(manifest.bin).map((entry) => entry.join(' ')),
  entries: Object.keys(manifest.exports),
};
for (const [entry, file] of Object.entries(manifest.exports).filter(([, file]) => file.endsWith('.js'))) {
  const name = manifest.name + entry.slice(1);
  exports[`${name} values`] = Object.keys(await import(name));
  exports[`${name} declarations`] = declaredNames(file.replace(/\.js$/, '.d.ts')).sort();
}

console.log(JSON.stringify({ commands: Object.fromEntries(commandsUnder(createProgram(), 'cadastre')), exports }));
