import TesseraISO7816

extension SecureElement {
  /// An installed applet, as the registry saw it when it was asked.
  public struct Instance: Sendable {
    /// The AID by which it is selected.
    public let aid: AID
    /// Its code.
    public let module: Module
    /// Its state in GlobalPlatform's coding: 03 installed, 07 selectable, up to 7F its own, and bit 80 locked.
    public let lifeCycleState: UInt8
    /// Whether it can be selected over the contactless interface.
    public let isActivated: Bool
  }

  /// What is installed, in the order of installation. The built-in applets come first.
  public var instances: [Instance] {
    read(\.registry.entries).map {
      Instance(aid: $0.aid, module: $0.module, lifeCycleState: $0.lifeCycle.rawValue, isActivated: $0.isActivated)
    }
  }

  /// Installs an instance of `module`, under its default AID unless one is given. A failure leaves nothing behind.
  public func install(_ module: Module, as aid: AID? = nil, parameters: [UInt8] = []) throws(TesseraError) {
    var installation: Installation = Installation(module: module, aid: aid)
    installation.parameters = parameters
    try setUp { rights throws(TesseraError) in try rights.install(installation) }
  }

  /// Gives an instance data groups as STORE DATA does, one command for each. Those before a refused one stay.
  public func personalize(_ aid: AID, with groups: [DataGroup]) throws(TesseraError) {
    let blocks: [PersonalizationBlock] = groups.map(PersonalizationBlock.init)
    try manage { rights throws(TesseraError) in
      for number in blocks.indices { try rights.personalize(aid, withBlock: number, of: blocks) }
    }
  }

  /// Deletes an instance and its records. It must not be selected.
  public func delete(_ aid: AID) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.delete(aid) }
  }

  /// Deletes several instances, and then load files: all of them, or none.
  package func delete(all aids: [AID], loadFiles: [AID] = []) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.delete(all: aids, loadFiles: loadFiles) }
  }

  /// Moves the instances of another build of `module` to it, migrating older records: all of them, or none.
  ///
  /// If the module is of a plugin with another name, ``warnings`` says so.
  public func upgrade(to module: Module) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.upgrade(to: module) }
  }

  /// Lets contactless readers select an instance, or stops them. The PPSE lists only activated instances.
  public func setActivated(_ isActivated: Bool, for aid: AID) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.setActivated(isActivated, for: aid) }
  }
}

extension SecureElement.Instance: CustomStringConvertible {
  /// Its AID, and its module's name.
  public var description: String { "\(aid) (\(module.name))" }
}
