import TesseraISO7816
import TesseraScripts
import TesseraSupport

extension CheckReport {
  /// Throws if one of the options' files is sure not to be written.
  static func checkOutputs(of options: CheckOptions) throws(TesseraError) {
    if let path = options.sarif { try OutputFile.checkReplaceable(path, kind: SARIFLog.fileKind) }
    for (folder, mustExist) in [(options.save, false), (options.sources, true)] {
      guard let folder, mustExist || Path.exists(folder), !Path.isFolder(folder) else { continue }
      throw .invalid(.wrongArguments, "\(folder) is no folder")
    }
  }

  /// Writes the files that the options name. One that fails does not keep the others from being written.
  ///
  /// - Parameter warn: Hears what is odd about them.
  package func writeFiles(of options: CheckOptions, warn: (String) -> Void = { _ in }) throws(TesseraError) {
    var failure: TesseraError?
    func write(_ path: String?, _ body: (String) throws(TesseraError) -> Void) {
      do { try path.map(body) } catch { failure = failure ?? error }
    }
    write(options.save) { folder throws(TesseraError) in try saveScripts(in: folder, warn: warn) }
    write(options.sarif) { path throws(TesseraError) in
      let log = try SARIFLog(self, sources: options.sources)
      try OutputFile.save(log.text, to: path, kind: SARIFLog.fileKind)
      if let missing = log.missingSource {
        warn("there is no \(missing); for \(path), name the folder of sources in which the packages' folders start")
      }
    }
    write(options.junit, junit.write)
    if let failure { throw failure }
  }

  /// A test for each kind of finding in each instance, and a failing one if the check is incomplete.
  private var junit: JUnitReport {
    var report = JUnitReport(name: "tessera check \(subject)")
    for instance in instances {
      for kind in Finding.Kind.allCases.map(\.rawValue) {
        let found = findings.filter { $0.instance == instance.aid && $0.kind == kind }
        report.add(
          "\(instance.module) \(instance.aid): \(kind)", failure: found.first?.summary,
          details: found.flatMap { $0.lines(showing: $0.scriptLines) })
      }
    }
    if verdict == .incomplete { report.add("the search", failure: verdictLine, details: ending) }
    return report
  }

  /// Findings of an earlier check stay, since people keep them as tests. If a name is taken by a file that is no finding,
  /// none is written.
  private func saveScripts(in folder: String, warn: (String) -> Void) throws(TesseraError) {
    let names = zip(1..., findings).map { "finding-\($0)-\($1.kind).apdu" }
    if !findings.isEmpty { try Path.makeFolders(folder) }
    try OutputFile.save(zip(names, findings).map { (Array($1.script.utf8), "\(folder)/\($0)", $1.fileKind) })
    let present = (try? Path.names(in: folder)) ?? []
    let earlier = present.filter { $0.hasPrefix("finding-") && $0.hasSuffix(".apdu") && !names.contains($0) }
    if !earlier.isEmpty { warn("\(folder) also holds, from an earlier check: " + earlier.joined(separator: ", ")) }
  }
}

extension CheckReport.Entry {
  fileprivate var fileKind: OutputFile.Kind {
    OutputFile.Kind("a saved finding") { [kind] in $0.starts(with: "# \(kind): ".utf8) }
  }
}
