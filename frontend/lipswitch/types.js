/** The lip switch's messages (docs/lip-switch.md). */

/** @typedef {{number: number, phrase: string, code: boolean[] | null}} Place */

/**
 * @typedef {object} Board
 * @property {"state"} type
 * @property {Place[]} places
 * @property {boolean} calibrated
 * @property {number} openings that a calibration asks for
 * @property {"slots" | "count"} mode
 * @property {number} slots
 * @property {number} slot_s
 */

/**
 * @typedef {object} Switch Times are on the clock of the frames, which is the page's own.
 * @property {"calibrating" | "waiting" | "choosing" | "confirming"} phase
 * @property {"sent" | "cancelled" | "unclear" | "empty" | "lost" | null} ending
 * @property {{time_s: number, level: number, is_open: boolean} | null} reading
 * @property {boolean} ready
 * @property {number} hold
 * @property {number} count
 * @property {number} slots_start_s
 * @property {number | null} place
 */

/** @typedef {import("../practice/types.js").Result & {switch?: Switch}} Result */

export {};
