/** The socket's messages (docs/live-protocol.md), and what the page is told about the exercise. */

/** @typedef {[x: number, y: number, width: number, height: number, scale: number]} Region */
/** @typedef {{mouth: Region | null, face: Region | null}} Crops */
/** @typedef {{a: number, b: number, a_radius: number, b_radius: number, axes?: string}} Target */
/** @typedef {{step: number, outcome: "hit" | "miss" | "unmeasured" | "untold", cue: string, a: number | null, b: number | null}} Trial */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {"waiting" | "rest" | "widest" | "break" | "trial" | "free" | "done"} phase
 * @property {number} step
 * @property {number | null} resting_width_mm null until calibrated
 * @property {string[]} steps
 * @property {"live" | "each" | "some" | "summary" | "none"} level
 * @property {number | null} resting_width as measured, over the width across the eyes
 * @property {string | null} refusal
 * @property {Record<string, Target>} targets
 * @property {Trial[]} trials
 */

/**
 * @typedef {object} Seen
 * @property {[number, number]} shape
 * @property {[x: number, y: number, width: number, roll: number]} pose
 * @property {number[]} contour
 */

/**
 * @typedef {object} Result
 * @property {"result"} type
 * @property {number} number
 * @property {Crops} crop
 * @property {string} status
 * @property {string} say
 * @property {number} progress
 * @property {string} matched
 * @property {Seen} [seen]
 */

/** @typedef {{type: "watchers", watchers: {number: number, name: string, allowed: boolean}[]}} Watchers */
/** @typedef {{type: "aim", ipa: string}} Aim */
/** @typedef {State | Result | Watchers | Aim} Message */

/**
 * @typedef {object} Exercise
 * @property {Record<string, {example: string, group: string, unseen: string}>} vowels by IPA symbol
 * @property {string[]} steps
 * @property {Record<string, string>} cues
 * @property {string} socket
 * @property {boolean} [startsItself] as soon as the camera check passes
 * @property {string} [summary] the page that follows a saved session
 * @property {string} [talker] where the demonstration's pictures are
 */

export {};
