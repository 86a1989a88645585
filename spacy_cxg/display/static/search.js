// How well a term of the query fits a slot.
const [NO_FIT, BY_PREFIX, BY_LEVEL, AS_WRITTEN] = [0, 1, 2, 3];
const slotTexts = new Set(data.slots.map((slot) => slot.text));
const tags = new Set(data.slots.filter((slot) => slot.level === "tag").map((slot) => slot.text));

const lowerCase = (text) => (data.hasDotlessI ? text.toLocaleLowerCase("tr") : text.toLowerCase());

// People type `don't` and `it's`, where the tokenizer makes two slots.
function splitAtApostrophe(term) {
  const parts = /^(.+?)(n't|'\p{L}+)$/iu.exec(term);
  const isSlot = (text) => slotTexts.has(lowerCase(text));
  return parts && !isSlot(term) && isSlot(parts[2]) ? parts.slice(1) : [term];
}

function termsOf(query) {
  let text = query.normalize("NFC").replace(/(?<=\S)[’‘]|[’‘](?=\S)/g, "'");
  if (data.splitsApostrophes) {
    text = text.replace(/(\p{L}) ?n't/giu, "$1n t").replace(/(\p{L})'|'(?=\p{L})/gu, "$1 ");
  }
  // The paper writes a pattern with hyphens.
  const unhyphenated = (term) =>
    slotTexts.has(term) || !/[^-]-[^-]/.test(term) ? [term] : term.split("-");
  return text.split(/\s+/).flatMap(unhyphenated).flatMap(splitAtApostrophe).filter(Boolean);
}

function fitsOf(term, isUnfinished) {
  if (term === "*" && !slotTexts.has(term))
    return new Uint8Array(data.slots.length).fill(AS_WRITTEN);
  const [lower, upper] = [lowerCase(term), term.toUpperCase()];
  const isTag =
    term === upper && (tags.has(term) || data.slots.some((slot) => slot.coveredBy.includes(term)));
  const written = isTag ? [term] : [lower, `\\${lower}`];
  const meant = isTag ? [term] : [lower, upper, `<${term}>`];
  return Uint8Array.from(data.slots, ({ text, level, coveredBy }) => {
    if (written.includes(text)) return AS_WRITTEN;
    if (meant.includes(text))
      return written.some((word) => slotTexts.has(word)) ? BY_LEVEL : AS_WRITTEN;
    if (coveredBy.some((slot) => meant.includes(slot))) return BY_LEVEL;
    if (isTag) return NO_FIT;
    if (level === "class" && data.classWords[text].includes(lower)) return BY_LEVEL;
    return isUnfinished && text.toLowerCase().startsWith(lower) ? BY_PREFIX : NO_FIT;
  });
}

// The positions that have the query's slots in a row: the closest fit first, and at each fit,
// those that have no other slots.
function search(query) {
  const terms = termsOf(query);
  if (!terms.length) return data.order;
  const fits = terms.map((term, i) => fitsOf(term, i === terms.length - 1 && !/\s$/.test(query)));
  const tiers = Array.from({ length: 2 * AS_WRITTEN }, () => []);
  for (const position of data.order) {
    const slots = data.constructions[position];
    let best = NO_FIT;
    for (let start = 0; start + fits.length <= slots.length; start++) {
      let fit = AS_WRITTEN;
      for (let i = 0; i < fits.length && fit > best; i++)
        fit = Math.min(fit, fits[i][slots[start + i]]);
      best = Math.max(best, fit);
    }
    if (best) tiers[2 * (AS_WRITTEN - best) + (slots.length > fits.length)].push(position);
  }
  const exact = positions.get(query.trim());
  return exact === undefined
    ? tiers.flat()
    : [exact, ...tiers.flat().filter((position) => position !== exact)];
}
