import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraStorage
import TesseraSupport

/// Finds the code of an image's shared libraries, by package and module AID.
///
/// The image may be a stranger's, so a path in it is followed only into a sandbox.
struct PluginSearch {
  /// A plugin that the user has named.
  private struct Offer {
    let plugin: Plugin
    /// The instances that its product makes.
    let instances: [AID]
    /// Whether it is about to be installed, and so was not named as the code of what the card has.
    let isNew: Bool
  }

  /// An image knows these by name alone, since they are wherever Tessera is.
  private static let shipped: Set<String> = ["libTesseraPayment.so", "libTesseraTransit.so", "libTesseraBadge.so"]

  private let registry: Registry
  private let offers: [Offer]
  private let isolation: Isolation?
  private let imageFolder: String?
  /// Whether the image can open without a module's code, so that there is no need to make do with another's.
  private let toleratesMissingCode: Bool
  /// Of each library that another had to stand in for.
  private(set) var warnings: [String] = []
  /// By path, so that each library is loaded once.
  private var tried: [String: Result<Plugin, TesseraError>] = [:]

  /// - Parameter registry: As the image has it.
  init(
    for registry: Registry, supplied: [Loadable], isolation: Isolation?, imageFolder: String?,
    toleratesMissingCode: Bool
  ) {
    self.toleratesMissingCode = toleratesMissingCode
    self.registry = registry
    self.isolation = isolation
    self.imageFolder = imageFolder
    offers = supplied.flatMap { load in
      load.plugins.map { Offer(plugin: $0, instances: load.instanceAIDs, isNew: !load.isInstalled(in: registry)) }
    }
  }

  /// How an image names the library at that path.
  static func storedPath(for path: String) -> String {
    let name = Path.fileName(of: path)
    return shipped.contains(name) && Path.resolve("\(Library.homeFolder ?? "")/\(name)") == path ? name : path
  }

  /// The code of one of a load file's modules. The error says what is missing, and how to supply it.
  mutating func code(for absent: Module, in file: LoadFile) throws(TesseraError) -> Module {
    if case .embedded(let kind, _) = file.origin.source {
      throw TesseraError(
        .missingPlugin, "load file \(file.aid) is of the kind \"\(kind)\", which this Tessera cannot run")
    }
    let best = bestOffer(for: absent, in: file)
    let offered = best?.plugin.modules.first(where: absent.isBuild)
    if let best, let offered, !best.isNew || isAtSavedPath(best.plugin, file) { return offered }
    do throws(TesseraError) {
      let path = try path(of: file)
      let plugin =
        tried[path] ?? Result { [isolation] () throws(TesseraError) in try Plugin(path: path, isolation: isolation) }
      tried[path] = plugin
      if let module = try plugin.get().modules.first(where: absent.isBuild) { return module }
      throw TesseraError(.missingPlugin, "\(path) has no such module")
    } catch {
      if let best, let offered, !toleratesMissingCode || seemsMoved(file, to: best.plugin) {
        let warning =
          "\(file.origin.path ?? "") could not be loaded, so its instances now run \(best.plugin.path), which has the same AIDs. "
          + "To give them their own again, load their product"
        if !warnings.contains(warning) { warnings.append(warning) }
        return offered
      }
      let what = "plugin \(file.origin.name) \(file.origin.version) (package \(file.aid), module \(absent.aid))"
      let advice =
        rivals(of: file, for: absent).isEmpty
        ? "Supply the plugin with --load, or in `plugins:`"
        : "The card has several plugins with those AIDs, so supply this one at that path, or through its product"
      throw TesseraError(.missingPlugin, "it needs \(what): \(error.reason.printable). Its data is kept. \(advice)")
    }
  }

  /// The named plugin that is most like the load file's, unless it is as much like that of another with the same AIDs.
  private func bestOffer(for absent: Module, in file: LoadFile) -> Offer? {
    let rivals = rivals(of: file, for: absent)
    let fitting = offers.filter { offer in
      offer.plugin.modules.contains(where: absent.isBuild)
        && rivals.allSatisfy { likeness(of: offer, to: $0) < likeness(of: offer, to: file) }
    }
    // Of those that are equally good, this gives the first.
    return fitting.min { likeness(of: $0, to: file) > likeness(of: $1, to: file) }
  }

  /// The other load files that have that module, and are not merely this one twice.
  private func rivals(of file: LoadFile, for module: Module) -> [LoadFile] {
    registry.loadFiles.all.filter {
      !$0.origin.isSameFile(as: file.origin) && $0.modules.contains(where: module.isBuild)
    }
  }

  /// Each sign counts for more than all those after it.
  private func likeness(of offer: Offer, to file: LoadFile) -> Int {
    let signs = [
      offer.instances.contains { registry.index(of: $0).map { registry[$0].loadFile } == file.serial },
      isAtSavedPath(offer.plugin, file),
      !offer.isNew,
      offer.plugin.name == file.origin.name,
      Path.fileName(of: offer.plugin.path) == Path.fileName(of: file.origin.path ?? ""),
    ]
    return signs.reduce(0) { 2 * $0 + ($1 ? 1 : 0) }
  }

  private func seemsMoved(_ file: LoadFile, to plugin: Plugin) -> Bool {
    let saved = file.origin.path ?? ""
    return !Path.exists(saved) && Path.fileName(of: saved) == Path.fileName(of: plugin.path)
  }

  private func isAtSavedPath(_ plugin: Plugin, _ file: LoadFile) -> Bool {
    Self.storedPath(for: plugin.path) == file.origin.path
  }

  /// Where it was, or else beside the image.
  private func path(of file: LoadFile) throws(TesseraError) -> String {
    let saved = file.origin.path ?? ""
    if Self.shipped.contains(saved) { return "\(Library.homeFolder ?? "")/\(saved)" }
    guard isolation?.isSandboxed == true else {
      throw TesseraError(.missingPlugin, "outside a sandbox, \(saved) is not loaded on an image's word")
    }
    // One file beside the image cannot stand in for two plugins of that name.
    let name = Path.fileName(of: saved)
    let isShared = registry.loadFiles.all.contains { other in
      other.aid == file.aid && other.origin.path.map { $0 != saved && Path.fileName(of: $0) == name } == true
    }
    let beside = "\(imageFolder ?? "")/\(name)"
    return !Path.exists(saved) && !isShared && Path.exists(beside) ? beside : saved
  }
}
