// A stand-in for one of the browser's file pickers, for the length of one `upload` or `download`. This runs in the
// page's own world and stands alone. It opens files through a file input, and saves them as downloads.

/**
 * Replaces the picker, and returns a function that puts it back.
 * @param {'showOpenFilePicker' | 'showSaveFilePicker'} picker
 */
export function standInForPicker(picker) {
  const original = Reflect.get(window, picker);
  if (!original) return () => {};

  class FileHandle {
    #file;
    kind = 'file';
    name = '';
    /** @param {File} file */
    constructor(file) {
      this.#file = file;
      this.name = file.name;
    }
    async getFile() {
      return this.#file;
    }
    async queryPermission() {
      return 'granted';
    }
    async requestPermission() {
      return 'granted';
    }
    /** @param {unknown} other */
    async isSameEntry(other) {
      return other === this;
    }
    async createWritable({ keepExistingData = false } = {}) {
      let content = new Blob(keepExistingData ? [this.#file] : []);
      let position = 0;
      /** @param {number} size */
      const resized = (size) => new Blob([content.slice(0, size), new ArrayBuffer(Math.max(0, size - content.size))]);
      /** @param {any} chunk Data, or a command with a `type`. A blob has a `type` too. */
      const write = (chunk) => {
        const command = chunk?.type && !(chunk instanceof Blob) ? chunk : { type: 'write', data: chunk };
        position = command.position ?? position;
        if (command.type === 'truncate') {
          content = resized(command.size);
          position = Math.min(position, command.size);
        } else if (command.type === 'write') {
          const data = new Blob([command.data]);
          content = new Blob([resized(position), data, content.slice(position + data.size)]);
          position += data.size;
        }
      };
      const close = () => {
        this.#file = new File([content], this.name);
        const href = URL.createObjectURL(this.#file);
        Object.assign(document.createElement('a'), { href, download: this.name }).click();
        URL.revokeObjectURL(href);
      };
      return Object.assign(new WritableStream({ write, close }), {
        write: async (/** @type {unknown} */ chunk) => write(chunk),
        seek: async (/** @type {number} */ position) => write({ type: 'seek', position }),
        truncate: async (/** @type {number} */ size) => write({ type: 'truncate', size }),
      });
    }
  }
  Object.setPrototypeOf(FileHandle.prototype, FileSystemFileHandle.prototype);

  const open = ({ multiple = false } = {}) =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement('input'), { type: 'file', multiple });
      input.onchange = () => resolve([...(input.files ?? [])].map((file) => new FileHandle(file)));
      input.click();
    });
  /** @param {{suggestedName?: string, types?: {accept?: Record<string, string | string[]>}[]}} options */
  const save = async ({ suggestedName, types } = {}) => {
    const [suffix = ''] = Object.values(types?.[0]?.accept ?? {}).flat();
    const name = suggestedName || 'download';
    return new FileHandle(new File([], name.includes('.') ? name : name + suffix));
  };
  Reflect.set(window, picker, picker === 'showOpenFilePicker' ? open : save);
  return () => Reflect.set(window, picker, original);
}
