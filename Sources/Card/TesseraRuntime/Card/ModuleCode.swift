/// What a command needs of an instance's module. It counts no reference: cards on other threads share the module, and
/// would contend for that count. The registry entry that holds this holds the module too.
struct ModuleCode: Sendable, BitwiseCopyable {
  private let module: Unmanaged<Module>
  let flags: Module.Flags
  let clearsOnDeselect: Bool
  let isLinked: Bool

  init(_ module: Module) {
    self.module = .passUnretained(module)
    flags = module.flags
    clearsOnDeselect = module.clearOnDeselectSize > 0
    isLinked = module.origin.code != nil
  }

  /// The entry outlives the call. Only a built-in applet can change the registry, and its module is never freed.
  @inline(__always) func withApplet<Result>(_ body: (any Applet) -> Result) -> Result {
    module._withUnsafeGuaranteedRef { body($0.applet) }
  }
}
