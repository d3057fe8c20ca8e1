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

/** Some models put all texts near one direction, which hides the differences between them unless it is allowed for. */
export interface Calibration {
  /** The mean cosine of a question and an unrelated passage: near 0 for some models, and 0.7 for others. */
  unrelated_cosine: number;
  /** The mean of unrelated texts' unit vectors, as floats in base64. */
  centre: string;
}

export async function calibrate(model: EmbeddingModel, signal: AbortSignal): Promise<Calibration> {
  const vectors = (await model.embed([...questions, ...passages], signal)).map(unit);
  const answers = vectors.slice(questions.length);
  const cosine = mean(vectors.slice(0, questions.length).flatMap((asked) => answers.map((one) => dot(asked, one))));
  const centre = Float32Array.from(vectors[0] ?? [], (_, index) => mean(vectors.map((vector) => vector[index] ?? 0)));
  return {
    unrelated_cosine: cosine > 0 && cosine < indifferent ? cosine : 0,
    centre: Buffer.from(centre.buffer).toString("base64"),
  };
}

/** Gives vectors as seen from the centre, where the sign of every dimension says something about the text. */
export function centredOn(centre: string): (vector: Float32Array) => Float32Array {
  const origin = new Float32Array(new Uint8Array(Buffer.from(centre, "base64")).buffer);
  return (vector) => unit(vector).map((value, index) => value - (origin[index] ?? 0));
}

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((value) => value / length);
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}
