// Draws docs/images/performance.svg from the results that `requests` and `streams` saved last.
import { writeFileSync } from "node:fs";
import { readResults } from "./harness/report.mjs";
import { median, ratios } from "./harness/statistics.mjs";

const panels = [
  ["CPU: a pipeline of three calls", "pipeline", "CPU, ms"],
  ["CPU: a stream of 200 chunks at once", "burst", "CPU, ms"],
  ["CPU: a stream of 200 chunks, 5 ms apart", "paced", "CPU, ms"],
  ["Resident memory: each of 1,000 open streams", "1000-streams", "resident, KiB"],
];
const labels = {
  floor: "Bare proxy",
  chainyard: "Chainyard",
  "ai-sdk": "AI SDK 6",
  langchain: "LangChain.js",
  langgraph: "LangGraph.js",
};
const [width, height] = [420, 170];
const [barsStart, longestBar, rowHeight] = [112, 240, 24];

function drawBar([name, each], row, scale) {
  const xOf = (ratio) => (barsStart + ratio * scale).toFixed(1);
  const y = 48 + row * rowHeight;
  const [least, middle, most] = [Math.min(...each), median(each), Math.max(...each)];
  return `<g class="${name}">
  <text x="${barsStart - 8}" y="${y + 4}" text-anchor="end">${labels[name]}</text>
  <rect x="${barsStart}" y="${y - 8}" width="${(middle * scale).toFixed(1)}" height="16" rx="2"/>
  <path d="M${xOf(least)} ${y}H${xOf(most)}"/>
  <text x="${xOf(most)}" dx="6" y="${y + 4}">${middle.toFixed(1)}×</text>
</g>`;
}

function drawPanel([title, saved, figure], index) {
  const results = readResults(saved);
  const bars = Object.keys(labels).map((name) => {
    if (!results[name]) throw new Error(`The last results of "${saved}" lack ${name}. Run it with every contestant.`);
    return [name, ratios(results[name][figure], results.floor[figure])];
  });
  const scale = longestBar / Math.max(...bars.flatMap(([, each]) => each));
  return `<g transform="translate(${(index % 2) * width} ${Math.floor(index / 2) * height})">
<text class="title" x="20" y="26">${title}</text>
${bars.map((bar, row) => drawBar(bar, row, scale)).join("\n")}
</g>`;
}

export default function chart() {
  const bottom = 2 * height + 24;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${2 * width} ${bottom}" font-family="system-ui, sans-serif" font-size="13">
<title>CPU and memory, as multiples of a bare proxy's</title>
<style>
text { fill: #1f2328 } rect { fill: #b6bec8 } path { stroke: #1f2328 }
.title, .chainyard { font-weight: 600 } .chainyard rect { fill: #2f81f7 }
</style>
<rect width="100%" height="100%" rx="6" style="fill: #fff"/>
${panels.map(drawPanel).join("\n")}
<text x="20" y="${bottom - 14}">Multiples of the bare proxy; less is better. Bars are medians, and lines span the rounds. Only Chainyard stores its runs.</text>
</svg>
`;
  writeFileSync(new URL("../docs/images/performance.svg", import.meta.url), svg);
}
