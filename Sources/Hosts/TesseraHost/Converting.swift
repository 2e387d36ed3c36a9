// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation

import CTesseraHost
import Tessera
import TesseraConverter
import TesseraCrypto
import TesseraSupport

// The function that converts Java Card code from a class path, and its cache.

@c @implementation
public func tessera_convert_class(
  _ className: CString, _ locate: tessera_class_locator?, _ context: UnsafeMutableRawPointer?, _ cache: CString,
  _ lines: Out<CString>
) -> Failure {
  answer {
    let (name, locate, result) = try (
      text(className, "class_name"), required(locate, "locate"), required(lines, "lines")
    )
    let classes = ClassPathClasses { wanted in
      locate(wanted.forSystem, context).map { String(fromSystem: $0).split(separator: "\n").map(String.init) } ?? []
    }
    do {
      result.pointee = Lent.text(try convert(ClassPathBuild(applet: name, among: classes), below: text(cache, "cache")))
    } catch  where !(error is TesseraError) {
      let causes = (error as? Problems)?.all.map(\.description) ?? ["\(error)"]
      throw TesseraError(
        .conversionFailed, (["\(name) cannot be converted for a card:"] + causes).joined(separator: "\n"))
    }
  }
}

/// Each conversion has a folder that is named for its input. Any number of processes can share a cache.
private func convert(_ build: ClassPathBuild, below cache: String) throws -> String {
  let key = try HashFunction.sha256.hash(Array(Release.version.utf8) + build.input).prefix(16).hex
  let (folder, index) = ("\(cache)/\(key)", "index.txt")
  func savedIndex() -> String? {
    guard let text = try? TextFile(path: "\(folder)/\(index)", kind: "index").text else { return nil }
    let paths = text.split(separator: "\n").filter { $0.hasPrefix("file ") }.map { $0.dropFirst("file ".count) }
    return !paths.isEmpty && paths.allSatisfy { (try? Plugin(capFile: "\(cache)/\($0)")) != nil } ? text : nil
  }
  if let saved = savedIndex() { return saved }

  let output = try build.convert()
  let lines =
    ["module \(output.module)"] + output.files.map { "file \(key)/\($0.name)" }
    + output.classNames.map { "class \($0)" }
  let text = lines.map { $0 + "\n" }.joined()
  try Path.makeFolders(folder)
  // Each file appears whole and the index last, and another process would write the same bytes.
  for (name, contents) in output.files + [(index, Array(text.utf8))] {
    try OutputFile.save(contents, to: "\(folder)/\(name)", kind: OutputFile.Kind("a cached file") { _ in true })
  }
  return text
}
