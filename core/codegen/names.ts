const PYTHON_WORDS = `False None True and as assert async await break class continue def del elif else except finally for
  from global if import in is lambda nonlocal not or pass raise return try while with yield
  all any bool dict filter float format id input int len list map max min next object open range set str sum type
  jg sys run node build describe l`;

/** Gives out the variable names of one script. */
export class Names {
  private readonly taken = new Set(PYTHON_WORDS.split(/\s+/));
  private readonly nextNumber = new Map<string, number>();

  /** A new name that is close to `wanted`. `kind` sets it apart from a name that is taken. */
  fresh(wanted: string, kind: string): string {
    const words =
      wanted
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .match(/[A-Za-z0-9]+/g) ?? [];
    const plain = words.join('_').toLowerCase().slice(0, 40);
    const stem = !/^[a-z]/.test(plain)
      ? `${kind}${plain && '_'}${plain}`
      : this.taken.has(plain)
        ? `${plain}_${kind}`
        : plain;
    let name = stem;
    let number = this.nextNumber.get(stem) ?? 2;
    while (this.taken.has(name)) name = `${stem}_${number++}`;
    this.nextNumber.set(stem, number);
    this.taken.add(name);
    return name;
  }
}
