import { Failure } from '#base/errors';
import { createProgram } from './program.js';

try {
  await createProgram().parseAsync();
} catch (error) {
  console.error(error instanceof Failure ? `cadastre: ${error.message}` : error);
  process.exit(1);
}
