// Made-up text that is the same in every run.

export function seeded(seed) {
  let state = seed | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export const listOf = (length, itemAt) => Array.from({ length }, (_, index) => itemAt(index));

/** 90,000 of them are nearly 4 MiB of JSON. */
export const orders = (count) => listOf(count, (id) => ({ id, customer: id % 900, total: id % 90 }));

const random = seeded(7);
/** One of 50,000 words by Zipf's law, without the 30 commonest, which in English are stop words. */
const word = () => `w${Math.floor(30 * (50_000 / 30) ** random()).toString(36)}ord`;
export const words = (count) => listOf(count, word).join(" ");
/** Of 90 words, so that each is one chunk of the default size. */
export const paragraphs = (count) => listOf(count, () => `${words(90)}.`).join("\n\n");
