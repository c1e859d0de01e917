// Makes a video of pictures, with Chromium's own encoder. This runs in a hidden page that no site can reach.

/** A page that stands still for longer than this is shown only for this long. */
const LONGEST_PAUSE_MS = 1200;

/** @type {Blob[]} */
const chunks = [];
/** @type {{canvas: OffscreenCanvas, frames: WritableStreamDefaultWriter<VideoFrame>, recorder: MediaRecorder} | undefined} */
let video;
let pauseTimer = 0;
let recordedMs = 0;
let runningSince = 0;

/** @param {ImageBitmap} first It sets the size of the video. */
function begin(first) {
  const track = new (Reflect.get(globalThis, 'MediaStreamTrackGenerator'))({ kind: 'video' });
  const options = { mimeType: 'video/webm;codecs=vp8', videoBitsPerSecond: 2_500_000 };
  const recorder = new MediaRecorder(new MediaStream([track]), options);
  recorder.addEventListener('dataavailable', ({ data }) => chunks.push(data));
  recorder.start();
  runningSince = performance.now();
  // An encoder needs even sides.
  const canvas = new OffscreenCanvas(first.width & ~1, first.height & ~1);
  return { canvas, frames: track.writable.getWriter(), recorder };
}

async function writeCanvas() {
  await video?.frames.write(new VideoFrame(video.canvas, { timestamp: performance.now() * 1000, alpha: 'discard' }));
}

function pause() {
  if (video?.recorder.state !== 'recording') return;
  video.recorder.pause();
  recordedMs += performance.now() - runningSince;
}

function resume() {
  clearTimeout(pauseTimer);
  if (video?.recorder.state !== 'paused') return;
  video.recorder.resume();
  runningSince = performance.now();
}

/** @param {string} jpeg In base64. */
export async function addFrame(jpeg) {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))]));
  video ??= begin(picture);
  const { width, height } = video.canvas;
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (video.canvas.getContext('2d'));
  // The viewport may have changed since the first picture.
  const scale = Math.min(1, (width + 1) / picture.width, (height + 1) / picture.height);
  context.fillRect(0, 0, width, height);
  context.drawImage(
    picture,
    Math.max(0, (width - picture.width * scale) / 2),
    0,
    picture.width * scale,
    picture.height * scale,
  );
  picture.close();
  resume();
  await writeCanvas();
  pauseTimer = setTimeout(pause, LONGEST_PAUSE_MS);
}

/** Ends the video, and returns it. Without any picture, it returns null. */
export async function finish() {
  if (!video) return null;
  const { recorder, canvas } = video;
  resume();
  // A video ends with its last frame, so that is repeated to keep it in view.
  for (let repeat = 0; repeat < 4; repeat++) {
    await writeCanvas();
    await new Promise((resolve) => setTimeout(resolve, 120));
  }
  recordedMs += performance.now() - runningSince;
  await new Promise((resolve) => {
    recorder.addEventListener('stop', resolve);
    recorder.stop();
  });
  const reader = new FileReader();
  reader.readAsDataURL(new Blob(chunks));
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  const data = String(reader.result).split(',')[1];
  return { width: canvas.width, height: canvas.height, duration_ms: Math.round(recordedMs), data };
}
