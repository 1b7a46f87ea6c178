const PAGE_BYTES = 65_536;

/** A compiled kernel module with its scratch memory. Each thread has its own, made on first use. */
export class KernelModule<Exports> {
  private loaded?: Exports & { memory: WebAssembly.Memory };

  constructor(private readonly bytes: Uint8Array<ArrayBuffer>) {}

  get kernels(): Exports & { memory: WebAssembly.Memory } {
    this.loaded ??= new WebAssembly.Instance(new WebAssembly.Module(this.bytes)).exports as Exports & {
      memory: WebAssembly.Memory;
    };
    return this.loaded;
  }

  /** Zeroed float64 views of these lengths, valid until the next call. A view's address is its `byteOffset`. */
  scratch(...lengths: number[]): Float64Array[] {
    const { memory } = this.kernels;
    const starts = [PAGE_BYTES];
    for (const length of lengths) starts.push(starts[starts.length - 1] + 64 * Math.ceil(length / 8));
    const shortfall = starts[lengths.length] - memory.buffer.byteLength;
    if (shortfall > 0) memory.grow(Math.ceil(shortfall / PAGE_BYTES));
    return lengths.map((length, i) => new Float64Array(memory.buffer, starts[i], length).fill(0));
  }
}
