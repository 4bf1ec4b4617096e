export type Queue = <Result>(task: () => Result | Promise<Result>) => Promise<Result>;

/** Gives a function that runs tasks in the order given, each after the one before it has ended. */
export function oneAtATime(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
