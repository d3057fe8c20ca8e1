// What the scripted model says. Every reply depends on its request, so a contestant cannot be right without asking.
const words = Array.from({ length: 199 }, (_, index) => ` word${index}`);

export const echoOf = (prompt, messageCount) => `${prompt} [${messageCount}]`;

/** The 200 chunks of a streamed answer. */
export const chunksOf = (prompt) => [prompt, ...words];

export const reportOf = (state) => `Your order is ${state}.`;

/** How long a slow model or tool takes. */
export const slowMs = 200;

/** The calls that the model `narrow` serves at once. */
export const narrowWidth = 10;
