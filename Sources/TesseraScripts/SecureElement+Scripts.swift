import TesseraISO7816
import TesseraProducts
import TesseraRuntime

extension SecureElement {
  /// A fresh card for a script, with its seed unless one is given, and its instances under the AIDs that it asks for.
  package convenience init(for script: Script, loads: [Loadable], seed: UInt64?, observer: (any CardObserver)? = nil)
    throws(TesseraError)
  {
    self.init(seed: seed ?? script.seed)
    if let observer { add(observer) }
    try install(loads, aliases: script.aliases)
    let installed: [AID] = instances.map(\.aid)
    if let stray = script.aliases.first(where: { !installed.contains($0.value) }) {
      throw TesseraError(.noSuchInstance, "\(script.name): nothing that is loaded has an instance \(stray.key)")
    }
  }
}
