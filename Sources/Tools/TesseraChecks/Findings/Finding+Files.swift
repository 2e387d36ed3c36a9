import TesseraISO7816
import TesseraSupport

extension Finding {
  /// Writes each one's script to a folder, and returns the names of other findings that are there.
  ///
  /// Those stay, since people keep them as tests. If a name is taken by a file that is no finding, nothing is written.
  package static func save(_ findings: [Finding], in folder: String) throws(TesseraError) -> [String] {
    let names = zip(1..., findings).map { "finding-\($0)-\($1.kind.rawValue).apdu" }
    if !findings.isEmpty { try Path.makeFolders(folder) }
    try OutputFile.save(zip(names, findings).map { (Array(($1.text + "\n").utf8), "\(folder)/\($0)", $1.fileKind) })
    let present = (try? Path.names(in: folder)) ?? []
    return present.filter { $0.hasPrefix("finding-") && $0.hasSuffix(".apdu") && !names.contains($0) }
  }

  private var fileKind: OutputFile.Kind {
    OutputFile.Kind("a saved finding") { [kind] in $0.starts(with: "# \(kind.rawValue): ".utf8) }
  }
}
