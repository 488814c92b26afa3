import type { Point } from "./layout";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Dot extends Point {
  radius: number;
  labelWidth: number;
}

const MAX_WIDTH = 190;
const HALF_HEIGHT = 8;
const GAP = 4;

/** Cuts a title to the width of a label. Width, not length, since Chinese letters are twice as wide. */
export function shorten(title: string, measure: (text: string) => number): string {
  if (measure(title) <= MAX_WIDTH) return title;
  const letters = [...title].slice(0, 60);
  while (measure(`${letters.join("")}…`) > MAX_WIDTH) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function boxAround({ x, y }: Point, halfWidth: number, halfHeight: number): Box {
  return { left: x - halfWidth, right: x + halfWidth, top: y - halfHeight, bottom: y + halfHeight };
}

/** Hands out room for labels, first come first served, so that none covers another. */
export class LabelSpace {
  private readonly taken: Box[];

  constructor(
    private readonly width: number,
    private readonly height: number,
    keepClear: Dot[],
  ) {
    this.taken = keepClear.map((dot) => boxAround(dot, dot.radius, dot.radius));
  }

  /** The centre of the dot's label, relative to the dot, or undefined when there is no room for it. */
  claim(dot: Dot, insist: boolean): Point | undefined {
    const beside = dot.radius + GAP + dot.labelWidth / 2;
    const below = dot.radius + HALF_HEIGHT + 1;
    // Near an edge, a label above or below slides inward.
    const margin = dot.labelWidth / 2 + GAP;
    const inward = Math.max(margin, Math.min(dot.x, this.width - margin)) - dot.x;
    const offsets = [
      { x: inward, y: below },
      { x: beside, y: 0 },
      { x: -beside, y: 0 },
      { x: inward, y: -below },
    ];
    for (const offset of offsets) {
      const box = boxAround(
        { x: dot.x + offset.x, y: dot.y + offset.y },
        dot.labelWidth / 2 + 3,
        HALF_HEIGHT,
      );
      const inside = box.left >= 0 && box.top >= 0 && box.right <= this.width && box.bottom <= this.height;
      if (insist || (inside && !this.taken.some((other) => overlap(box, other)))) {
        this.taken.push(box);
        return offset;
      }
    }
    return undefined;
  }
}
