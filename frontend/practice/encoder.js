/** A worker that cuts the crops from a frame and packs them as one binary message. On the page, encoding lags. */

const VERSION = 1;
const HEADER_BYTES = 17;
const CROP_BYTES = 16;
const FACE_QUALITY = 0.75;
// The mouth gets the best quality that fits its budget: 30 of these a second, with the faces, stay under 1 Mbit/s.
const MOUTH_BYTES = 3000;
const MOUTH_QUALITY = { least: 0.3, most: 0.95, step: 0.02 };
const COLOUR_PROFILE = 0xffe2;
const FIRST_TABLE = 0xffdb;

const canvas = new OffscreenCanvas(1, 1);
const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false, willReadFrequently: true }));
let queue = Promise.resolve();
let mouthQuality = 0.7;

onmessage = ({ data }) => {
  queue = queue.then(() => pack(data).catch(() => null).then((message) => postMessage({ number: data.number, message })));
};

/** @param {{picture: ImageBitmap, number: number, timeS: number, crops: import("./types.js").Crops}} job */
async function pack({ picture, number, timeS, crops }) {
  const header = new DataView(new ArrayBuffer(HEADER_BYTES + 2 * CROP_BYTES));
  header.setUint8(0, VERSION);
  header.setUint32(1, number, true);
  header.setFloat64(5, timeS, true);
  header.setUint16(13, picture.width, true);
  header.setUint16(15, picture.height, true);
  const jpegs = [];
  for (const [index, region] of [crops.mouth, crops.face].entries()) {
    if (!region || region[0] + region[2] > picture.width || region[1] + region[3] > picture.height) continue;
    const jpeg = await withoutProfile(await encode(picture, region, index ? FACE_QUALITY : mouthQuality));
    if (!index) steerQuality(jpeg.length);
    const offset = HEADER_BYTES + index * CROP_BYTES;
    [region[0], region[1], region[4]].forEach((value, field) => header.setFloat32(offset + 4 * field, value, true));
    header.setUint32(offset + 12, jpeg.length, true);
    jpegs.push(jpeg);
  }
  picture.close();
  return new Blob([header.buffer, ...jpegs]).arrayBuffer();
}

/** @param {ImageBitmap} picture @param {import("./types.js").Region} region @param {number} quality */
function encode(picture, [x, y, width, height, scale], quality) {
  canvas.width = Math.max(1, Math.floor(width * scale));
  canvas.height = Math.max(1, Math.floor(height * scale));
  context.imageSmoothingQuality = "high";
  // The source is trimmed to whole pixels of the crop, so that the scale is exact along both axes.
  context.drawImage(picture, x, y, canvas.width / scale, canvas.height / scale, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality });
}

/** @param {number} bytes of the last mouth crop */
function steerQuality(bytes) {
  const { least, most, step } = MOUTH_QUALITY;
  if (bytes > MOUTH_BYTES) mouthQuality = Math.max(least, mouthQuality - step);
  else if (bytes < 0.85 * MOUTH_BYTES) mouthQuality = Math.min(most, mouthQuality + step);
}

/** Chromium puts an sRGB profile in each JPEG, which would take a sixth of the budget. @param {Blob} blob */
async function withoutProfile(blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const view = new DataView(bytes.buffer);
  for (let at = 2; view.getUint16(at) !== FIRST_TABLE; at += 2 + view.getUint16(at + 2)) {
    if (view.getUint16(at) !== COLOUR_PROFILE) continue;
    const length = 2 + view.getUint16(at + 2);
    return bytes.copyWithin(at, at + length).subarray(0, -length);
  }
  return bytes;
}
