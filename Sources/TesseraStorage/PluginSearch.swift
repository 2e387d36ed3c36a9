import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraSupport

/// Finds the code of an image's modules, by package and module AID.
///
/// The image may be a stranger's, so a path in it is followed only into a sandbox.
package struct PluginSearch {
  /// An image knows these by name alone, since they are wherever Tessera is.
  fileprivate static let shipped: Set<String> = ["libTesseraPayment.so", "libTesseraTransit.so", "libTesseraBadge.so"]

  private let supplied: [Module]
  private let isolation: Isolation?
  private let imageFolder: String?
  /// By path, so that each library is loaded once.
  private var tried: [String: Result<Plugin, TesseraError>] = [:]

  package init(supplied: [Plugin], isolation: Isolation?, image: CardImage) {
    (self.supplied, self.isolation, imageFolder) = (supplied.flatMap(\.modules), isolation, image.folder)
  }

  /// The error says what is missing, and how to supply it.
  package mutating func code(for absent: Module) throws(TesseraError) -> Module {
    if let module = supplied.first(where: absent.isBuild) { return module }
    guard let origin = absent.origin else { return absent }
    do throws(TesseraError) {
      let path: String = try path(of: origin)
      let plugin: Result<Plugin, TesseraError> =
        tried[path] ?? Result { [isolation] () throws(TesseraError) in try Plugin(path: path, isolation: isolation) }
      tried[path] = plugin
      if let module = try plugin.get().modules.first(where: absent.isBuild) { return module }
      throw TesseraError(.missingPlugin, "\(path) has no such module")
    } catch {
      let what: String = "plugin \(origin.name) \(origin.version) (package \(absent.packageAID), module \(absent.aid))"
      throw TesseraError(
        .missingPlugin,
        "it needs \(what): \(error.reason.printable). Its data is kept. Supply the plugin with --load, or in `plugins:`"
      )
    }
  }

  /// Where it was, or else beside the image.
  private func path(of origin: Module.Origin) throws(TesseraError) -> String {
    if Self.shipped.contains(origin.path) { return "\(Library.homeFolder ?? "")/\(origin.path)" }
    guard isolation?.isSandboxed == true else {
      throw TesseraError(.missingPlugin, "outside a sandbox, \(origin.path) is not loaded on an image's word")
    }
    let beside: String = "\(imageFolder ?? "")/\(origin.fileName)"
    return [origin.path, beside].first { Path.exists($0) } ?? origin.path
  }
}

extension Module.Origin {
  fileprivate var fileName: String { String(path.split(separator: "/").last ?? "") }

  var storedPath: String {
    let isShipped: Bool =
      PluginSearch.shipped.contains(fileName) && Path.resolve("\(Library.homeFolder ?? "")/\(fileName)") == path
    return isShipped ? fileName : path
  }
}
