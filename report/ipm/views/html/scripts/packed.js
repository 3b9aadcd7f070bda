// The page's data.

import { jsonIn } from "./elements.js";

/** Large data is stored as a string: gzip, in base 64. @type {<Data>(id: string) => Promise<Data>} */
export async function unpacked(id) {
  const stored = jsonIn(id);
  if (typeof stored !== "string") return stored;
  const bytes = Uint8Array.from(atob(stored), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
