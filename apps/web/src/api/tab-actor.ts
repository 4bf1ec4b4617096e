let actor: string | undefined;

/** Whom this page was loaded for. It never changes: each request names them, and the server refuses it for anybody else. */
export function tabActor(): string | undefined {
  return actor;
}

export function claimTab(first: string): void {
  actor ??= first;
}
