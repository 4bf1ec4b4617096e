import { see } from './browser.js';
import { button, page } from './web-catalog.js';

/** Opens a picker, types into it and clicks an option. */
export async function pick(opener: string, text: string, option: string | RegExp, within = page.locator('body')) {
  await within.getByRole('button', { name: opener }).click();
  await choose(text, option, within);
}

export async function choose(text: string, option: string | RegExp, within = page.locator('body')) {
  await within.getByRole('combobox', { name: /^Find/ }).fill(text);
  await within.getByRole('option', { name: option }).click();
}

/** Chooses from the menu in a profile's heading. */
export async function act(label: string) {
  await button('Actions').click();
  await button(label).click();
}

export const notices = () => page.getByRole('region', { name: 'Your edits' });
export const seeNotice = (text: string | RegExp) => see(notices().getByText(text));

/** Undoes the latest edit, whose summary has this text. */
export async function undo(summary: string) {
  await seeNotice(`Saved: ${summary}`);
  await notices().getByRole('button', { name: 'Undo' }).click();
  await seeNotice(`Undone: ${summary}`);
}

/** Holds the page's next write back until the returned function lets it go on, or fail. */
export async function holdNextWrite() {
  let release: (way: 'continue' | 'abort') => void;
  const released = new Promise<'continue' | 'abort'>((resolve) => (release = resolve));
  await page.route(/proposals/, async (route) => route[await released](), { times: 1 });
  return release!;
}
