// Light or dark: the system's choice, until the person makes their own.

const STORAGE_KEY = "intentry:theme";
const root = document.documentElement;

export function applyTheme() {
  root.dataset.theme = localStorage.getItem(STORAGE_KEY) ?? "system";
}

export function switchTheme() {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const present = localStorage.getItem(STORAGE_KEY) ?? systemTheme;
  const wanted = present === "dark" ? "light" : "dark";

  if (wanted === systemTheme) localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, wanted);
  applyTheme();
}
