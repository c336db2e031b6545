/** The mirror: the camera's picture, flipped and zoomed on the mouth, under the live contour and the target. */

const VIEW_WIDTHS = 2.3; // resting widths across the view's shorter side
const FOLLOW_S = 0.25; // the view glides after the mouth, so that speaking does not shake it
const KEEP_OVERLAY_S = 0.2;
const KEEP_ZOOM_S = 1.2; // then the whole picture helps the learner find their way back
const MOST_PIXEL_RATIO = 2;
const COLOURS = { edge: "rgb(0 0 0 / 55%)", contour: "#5ff2dc", target: "#ffffff", matched: "#7dff9f" };

/**
 * Along one axis, the centre of a view that shows only part of the frame: the middle, unless the mouth is near its edge.
 * @param {number | undefined} mouth @param {number} whole @param {number} shown
 */
function centreFor(mouth, whole, shown) {
  const offset = (mouth ?? whole / 2) - whole / 2;
  return whole / 2 + Math.sign(offset) * Math.min(Math.max(Math.abs(offset) - shown / 5, 0), (whole - shown) / 2);
}

export class Mirror {
  /** @type {import("./types.js").Target | undefined} */
  target;
  matched = false;
  zoomed = false;
  drawnS = 0;
  /** @type {import("./types.js").Seen | undefined} */
  #seen;
  #seenS = -Infinity;
  /** @type {{x: number, y: number, span: number} | undefined} In frame pixels; `span` is the shorter side's. */
  #view;
  #canvas;
  #context;
  #video;

  /** @param {HTMLCanvasElement} canvas @param {HTMLVideoElement} video */
  constructor(canvas, video) {
    this.#canvas = canvas;
    this.#video = video;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    new ResizeObserver(() => {
      const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
      Object.assign(canvas, { width: canvas.clientWidth * ratio, height: canvas.clientHeight * ratio });
    }).observe(canvas);
  }

  /** @param {import("./types.js").Seen} seen */
  see(seen) {
    this.#seen = seen;
    this.#seenS = performance.now() / 1000;
  }

  draw() {
    if (!this.#video.videoWidth || !this.#canvas.height) return;
    const nowS = performance.now() / 1000;
    const view = this.#glide(nowS);
    const { width, height } = this.#canvas;
    const zoom = Math.min(width, height) / view.span;
    this.drawnS = nowS;
    this.#context.resetTransform();
    this.#context.clearRect(0, 0, width, height);
    this.#context.setTransform(-zoom, 0, 0, zoom, width / 2 + view.x * zoom, height / 2 - view.y * zoom);
    this.#context.drawImage(this.#video, 0, 0);
    if (this.#seen && nowS - this.#seenS < KEEP_OVERLAY_S) this.#drawOverlay(this.#seen, view.span);
  }

  /** @param {number} nowS */
  #glide(nowS) {
    const { videoWidth, videoHeight } = this.#video;
    const { width, height } = this.#canvas;
    const filling = Math.min(videoWidth / width, videoHeight / height); // frame pixels to a canvas pixel
    const pose = nowS - this.#seenS < KEEP_ZOOM_S ? this.#seen?.pose : undefined;
    const goal =
      pose && this.zoomed
        ? { x: pose[0], y: pose[1], span: pose[2] * VIEW_WIDTHS }
        : {
            x: centreFor(pose?.[0], videoWidth, width * filling),
            y: centreFor(pose?.[1], videoHeight, height * filling),
            span: Math.min(width, height) * filling,
          };
    const view = (this.#view ??= goal);
    const share = 1 - Math.exp((this.drawnS - nowS) / FOLLOW_S);
    for (const key of /** @type {const} */ (["x", "y", "span"])) view[key] += share * (goal[key] - view[key]);
    return view;
  }

  /** Drawn in resting widths about the mouth. @param {import("./types.js").Seen} seen @param {number} span */
  #drawOverlay({ pose: [x, y, widthPx, rollDeg], contour }, span) {
    const context = this.#context;
    const line = span / widthPx / 150;
    context.translate(x, y);
    context.rotate((rollDeg * Math.PI) / 180);
    context.scale(widthPx, widthPx);
    if (this.target) {
      context.beginPath();
      context.ellipse(0, 0, this.target.a / 2, this.target.b / 2, 0, 0, 2 * Math.PI);
      context.setLineDash([2 * line, 3 * line]);
      this.#stroke(COLOURS.target, line);
    }
    context.beginPath();
    for (let index = 0; index < contour.length; index += 2) context.lineTo(contour[index] / 1000, contour[index + 1] / 1000);
    context.closePath();
    context.setLineDash([]);
    this.#stroke(this.matched ? COLOURS.matched : COLOURS.contour, (this.matched ? 1.3 : 0.8) * line);
  }

  /** A dark edge keeps the line visible on any skin and on teeth. @param {string} colour @param {number} width */
  #stroke(colour, width) {
    const round = { lineCap: "round", lineJoin: "round" };
    Object.assign(this.#context, round, { strokeStyle: COLOURS.edge, lineWidth: 1.8 * width }).stroke();
    Object.assign(this.#context, { strokeStyle: colour, lineWidth: width }).stroke();
  }
}
