import type { EmbeddingModel } from "../models/model.js";

const questions = [
  "How deep should tulip bulbs be planted?",
  "Who won the chess championship?",
  "Why does my printer keep jamming?",
  "What is the interest rate on a mortgage?",
];

const passages = [
  "Basalt forms when lava cools quickly at the surface. Its crystals are too small to see.",
  "Simmer the lentils with an onion for twenty minutes, then season them with cumin and salt.",
  "The second movement is a slow waltz, in which the cellos take over the melody from the oboe.",
  "Emperor penguins huddle through the winter, and each takes its turn on the cold outer edge.",
];

/** Above this the model cannot tell the texts apart at all, which says nothing about the texts that it can. */
const indifferent = 0.95;

/** The mean cosine that a model gives a question and an unrelated passage: near 0 for some models, and 0.7 for others. */
export async function measureUnrelatedCosine(model: EmbeddingModel, signal: AbortSignal): Promise<number> {
  const vectors = await model.embed([...questions, ...passages], signal);
  const answers = vectors.slice(questions.length);
  const cosines = vectors.slice(0, questions.length).flatMap((asked) => answers.map((answer) => cosine(asked, answer)));
  const mean = cosines.reduce((sum, value) => sum + value, 0) / cosines.length;
  return mean > 0 && mean < indifferent ? mean : 0;
}

function cosine(a: Float32Array, b: Float32Array): number {
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}
