const PAGE_BYTES = 65_536;

/** A compiled kernel module with its scratch memory. Each thread has its own, made on first use. */
export class KernelModule<Exports> {
  private loaded?: Exports & { memory: WebAssembly.Memory };
  private heap = new Float64Array(0);

  constructor(private readonly bytes: Uint8Array<ArrayBuffer>) {}

  get kernels(): Exports & { memory: WebAssembly.Memory } {
    this.loaded ??= new WebAssembly.Instance(new WebAssembly.Module(this.bytes)).exports as Exports & {
      memory: WebAssembly.Memory;
    };
    return this.loaded;
  }

  /** The addresses of float64 arrays of these lengths, not cleared, and valid until the next call. */
  reserve(...lengths: number[]): number[] {
    const addresses: number[] = [];
    let end = PAGE_BYTES;
    for (let i = 0; i < lengths.length; i++) {
      addresses.push(end);
      end += 64 * Math.ceil(lengths[i] / 8);
    }
    if (end > this.heap.byteLength) this.growTo(end);
    return addresses;
  }

  /** Like `reserve`, but as zeroed views. A view's address is its `byteOffset`. */
  scratch(...lengths: number[]): Float64Array[] {
    return this.reserve(...lengths).map((address, i) => this.view(address, lengths[i]).fill(0));
  }

  view(address: number, length: number): Float64Array {
    return this.heap.subarray(address / 8, address / 8 + length);
  }

  /** Copies `length` of the values, from `start` on, to an address. */
  put(address: number, values: Float64Array, start = 0, length = values.length): void {
    this.heap.set(values.subarray(start, start + length), address / 8);
  }

  private growTo(bytes: number): void {
    const { memory } = this.kernels;
    const shortfall = bytes - memory.buffer.byteLength;
    if (shortfall > 0) memory.grow(Math.ceil(shortfall / PAGE_BYTES));
    this.heap = new Float64Array(memory.buffer);
  }
}
