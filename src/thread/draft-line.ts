import type { Line, LineKind } from "./line.js";

/** Where in a post the reader stands. */
export interface Cursor {
  readonly turn: number;
  readonly file: string | undefined;
  line: number;
  field: string;
  quoted: boolean;
}

/**
 * A line that has not yet been given its place in a `Text`. It is a class because V8, having seen one long log's
 * object literals outlive a collection, would put every later line straight into its slowly collected old space.
 */
export class DraftLine implements Line {
  declare readonly turn: number;
  declare readonly line: number;
  declare readonly file: string | undefined;
  declare readonly text: string;
  declare readonly kind: LineKind;
  declare readonly fenced: boolean;
  declare readonly field: string;
  declare readonly quoted: boolean;
  declare index: number;

  constructor(at: Cursor, text: string, kind: LineKind, fenced: boolean) {
    this.turn = at.turn;
    this.line = at.line;
    this.file = at.file;
    this.text = text;
    this.kind = kind;
    this.fenced = fenced;
    this.field = at.field;
    this.quoted = at.quoted;
    this.index = 0;
  }
}

export function startOf(turn: number, file?: string): Cursor {
  return { turn, file, line: 0, field: "", quoted: false };
}
