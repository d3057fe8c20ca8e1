import { drawCard, drawFrame, drawReturn, drawWire, type Face, sizeOfCard, widthOfCaption } from "./shapes.js";

/** A part of a diagram, which flows from left to right. Wires meet it at the height `axis`. */
export interface Block {
  width: number;
  height: number;
  axis: number;
  /** The keys of the states that light the wire into it, and the wire out of it. */
  entry: string;
  exit: string;
  /** It is reached only on a failure. */
  isDetour?: boolean;
  draw(x: number, y: number): SVGElement[];
}

const gap = 22;
const bend = 36;
const laneGap = 12;
const padding = 14;
const captionHeight = 28;

export function card(face: Face): Block {
  const { width, height } = sizeOfCard(face);
  return { width, height, axis: height / 2, entry: face.key, exit: face.key, draw: (x, y) => [drawCard(face, x, y)] };
}

/** One after another. */
export function row(first: Block, ...rest: Block[]): Block {
  const blocks = [first, ...rest];
  const axis = Math.max(...blocks.map((block) => block.axis));
  return {
    width: blocks.reduce((width, block) => width + gap + block.width, -gap),
    height: axis + Math.max(...blocks.map((block) => block.height - block.axis)),
    axis,
    entry: first.entry,
    exit: (rest.at(-1) ?? first).exit,
    draw(x, y) {
      let next = x;
      return blocks.flatMap((block, index) => {
        const left = next;
        next += block.width + gap;
        const wires = index > 0 ? [drawWire([left - gap, y + axis], [left, y + axis], { entry: block.entry })] : [];
        return [...wires, ...block.draw(left, y + axis - block.axis)];
      });
    },
  };
}

/** Side by side, between a split and a join. A detour hangs below the main line. */
export function fan(lanes: Block[], entry: string, exit: string): Block {
  const width = Math.max(0, ...lanes.map((lane) => lane.width)) + 2 * bend;
  let height = -laneGap;
  const placed = lanes.map((lane) => {
    const top = height + laneGap;
    height = top + lane.height;
    return { lane, top, level: top + lane.axis };
  });
  const levels = placed.filter(({ lane }) => !lane.isDetour).map(({ level }) => level);
  const axis = ((levels[0] ?? 0) + (levels.at(-1) ?? 0)) / 2;
  const draw = (x: number, y: number) =>
    placed.flatMap(({ lane, top, level }) => [
      drawWire([x, y + axis], [x + bend, y + level], { entry: lane.entry }, lane.isDetour),
      drawWire([x + bend + lane.width, y + level], [x + width, y + axis], { exit: lane.exit }, lane.isDetour),
      ...lane.draw(x + bend, y + top),
    ]);
  return { width, height: Math.max(0, height), axis, entry, exit, draw };
}

/** Inside a captioned outline. One that `repeats` has a wire from its end back to its start. */
export function frame(inside: Block, face: Face, repeats = false): Block {
  const margin = repeats ? padding + 12 : padding;
  const width = Math.max(inside.width + 2 * margin, widthOfCaption(face) + 2 * padding);
  const height = captionHeight + inside.height + margin;
  const axis = captionHeight + inside.axis;
  const indent = (width - inside.width) / 2;
  const draw = (x: number, y: number) => [
    drawFrame(face, x, y, width, height),
    drawWire([x, y + axis], [x + indent, y + axis], { entry: inside.entry }),
    drawWire([x + indent + inside.width, y + axis], [x + width, y + axis], { exit: inside.exit }),
    ...(repeats ? [drawReturn(x + indent, x + indent + inside.width, y + axis, y + height - 12, inside.entry)] : []),
    ...inside.draw(x + indent, y + captionHeight),
  ];
  return { width, height, axis, entry: face.key, exit: face.key, draw };
}
