// The picture of a page that something was held on. A tap shows it at its full size.

import { button, fill, h } from './dom.js';

const viewer = h('dialog', { className: 'viewer', ariaLabel: 'The page at its full size' });
document.body.append(viewer);

/**
 * The address of a picture with a mark around `outline`.
 * @param {string} data A JPEG in base64.
 * @param {number[] | null | undefined} outline Left, top, width and height.
 */
async function outlined(data, outline) {
  const source = `data:image/jpeg;base64,${data}`;
  if (!outline) return source;
  const image = h('img', { src: source });
  await image.decode();
  const canvas = h('canvas', { width: image.naturalWidth, height: image.naturalHeight });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const [left, top, width, height] = outline;
  context.drawImage(image, 0, 0);
  context.strokeStyle = '#e8590c';
  context.lineWidth = 5;
  context.strokeRect(left - 6, top - 6, width + 12, height + 12);
  return canvas.toDataURL('image/jpeg', 0.9);
}

/** @param {string} src @param {string} alt */
function showFullSize(src, alt) {
  const scroller = h('div', { tabIndex: 0, role: 'group', ariaLabel: 'The page' }, h('img', { src, alt }));
  fill(
    viewer,
    button('Close', () => viewer.close()),
    scroller,
  );
  viewer.showModal();
}

/**
 * A box for a picture. It has its size before the picture has come, so that nothing moves then.
 * @param {Promise<{data: string, outline?: number[] | null} | null>} coming
 */
export function pictureBox(coming) {
  const box = h('div', 'shot');
  const alt = 'The page as it was when this was held';
  const show = async () => {
    const picture = await coming.catch(() => null);
    if (!picture) return fill(box, h('p', 'soft', 'There is no picture of this page.'));
    const src = await outlined(picture.data, picture.outline);
    const opener = h('button', { type: 'button', title: 'Show at full size' }, h('img', { src, alt }));
    opener.onclick = () => showFullSize(src, alt);
    fill(box, opener);
  };
  show();
  return box;
}
