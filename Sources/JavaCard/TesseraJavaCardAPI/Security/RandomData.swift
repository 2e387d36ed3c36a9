import TesseraJavaCard
import TesseraRuntime

/// `RandomData` and its `OneShot`. Every algorithm draws from the card's seeded stream.
enum RandomData: APIClass {
  static let name: String = "javacard.security.RandomData"

  static var classes: [NativeClass] {
    [NativeClass(name, factories), instances, Engine.oneShot(in: Self.self, open, methods)]
  }

  private static let instances: NativeClass = Engine.nativeClass("tessera.Random", methods)

  private static let factories: [Native] = [
    Native("getInstance") { (jcre: JCRE, algorithm: Byte) throws(Interruption) -> Ref<RandomData> in
      try Engine.make(instances, [known(algorithm, jcre)], jcre)
    },
    Native("getInstance") {
      (jcre: JCRE, algorithm: Byte, externalAccess: Bool) throws(Interruption) -> Ref<RandomData> in
      try Engine.make(instances, [known(algorithm, jcre)], jcre)
    },
  ]

  private static let open: Native = Native("open") {
    (jcre: JCRE, algorithm: Byte) throws(Interruption) -> Ref<OneShot<RandomData>> in
    try Engine.open([known(algorithm, jcre)], jcre)
  }

  static let methods: [Native] = [
    Engine.getAlgorithm,
    Native("setSeed") { (this: Engine, buffer: ByteArray, offset: Short, length: Short) throws(Interruption) in
      _ = try buffer.range(offset, length)
      this.jcre.charge(100)
      this.jcre.services.applet.noteIgnored("the seed of a RandomData, since the card's own decides what is drawn")
    },
    Native("generateData") { (this: Engine, buffer: ByteArray, offset: Short, length: Short) throws(Interruption) in
      try fill(buffer.range(offset, length), this.jcre)
    },
    Native("nextBytes") {
      (this: Engine, buffer: ByteArray, offset: Short, length: Short) throws(Interruption) -> Short in
      try fill(buffer.range(offset, length), this.jcre)
      return offset + length
    },
  ]

  /// They go from `ALG_PSEUDO_RANDOM` to `ALG_KEYGENERATION`.
  private static func known(_ algorithm: Byte, _ jcre: JCRE) throws(Interruption) -> Int {
    guard (1...6).contains(algorithm.value) else { throw jcre.noSuchAlgorithm(algorithm.value) }
    return algorithm.value
  }

  private static func fill(_ target: ByteRange, _ jcre: JCRE) throws(Interruption) {
    guard target.count > 0 else { throw jcre.raise(.illegalCryptoValue, "it asks for no bytes") }
    let bytes = try jcre.draw(target.count)
    try jcre.write(bytes.span, to: target)
  }
}
