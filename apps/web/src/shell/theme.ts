const THEME_KEY = 'cadastre.theme';

/** Until the user chooses, the system's setting holds. */
export function restoreTheme(): void {
  const theme = localStorage.getItem(THEME_KEY);
  if (theme) document.documentElement.dataset.theme = theme;
}

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  localStorage.setItem(THEME_KEY, (document.documentElement.dataset.theme ?? system) === 'dark' ? 'light' : 'dark');
  restoreTheme();
}
