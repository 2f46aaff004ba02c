// The browser's own storage, which may be full or forbidden.

const PREFIX = "hf-discourse:";

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

/** False where it could not. */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function rememberedNames() {
  try {
    const own = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
    return own.map((name) => name.slice(PREFIX.length));
  } catch {
    return [];
  }
}
