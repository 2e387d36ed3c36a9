import TesseraCAP
import TesseraISO7816
import TesseraRuntime

/// One applet of a CAP file, as the card's dispatcher sees it. Each callback starts a machine, and calls the Java.
struct JavaApplet: InterpretedApplet {
  /// The most that `install` can be given, since its length is a byte.
  private static let parameterLimit: Int = 127

  let packageAID: AID
  let installMethod: CodeAddress

  // MARK: Installing and deleting

  /// An install is one write. If it fails, the card undoes all that an abort would.
  func install(_ installation: Installation, services: borrowing AppletServices) -> StatusWord {
    let parameters = Self.parameters(of: installation)
    guard parameters.count <= Self.parameterLimit else {
      let room = Self.parameterLimit - parameters.count + installation.parameters.count
      return services.refusal(.wrongData, "Java Card has room for \(room) bytes of install parameters beside that AID")
    }
    var machine = Machine(services, Machine.Activity(awaitsRegistration: true))
    guard let package = machine.heap.program.package(packageAID) else { return Self.refuseDamaged(services) }
    machine.heap.services.keepEscapingWrites(before: machine.heap.number(HeapLayout.Header.top))
    machine.heap.services.beginCompoundWrite()
    var summary = "run \(services.module.name)'s install"
    defer { MachineServices(services).endCompoundWrite(summary) }
    let ramBefore = machine.heap.number(HeapLayout.Header.transientSize)
    let record: Reference
    do { record = try machine.heap.recordForInstall(as: installation.aid, context: package.slot) } catch {
      return services.refusal(.notEnoughMemory, error.reason)
    }
    machine.act(for: record, in: package.slot)
    defer { machine.clearIfDeselected() }
    let status = machine.install(package.methods[installMethod], parameters: parameters)
    var memory: InstanceMemory?
    if status == .success, let made = machine.heap.instance(record) {
      memory = InstanceMemory(
        persistent: machine.heap.number(InstanceRecord.memoryUsed, from: made.object.place),
        transient: machine.heap.number(HeapLayout.Header.transientSize) - ramBefore)
    }
    if let memory { summary += ", which takes \(memory)" }
    machine.observation?.end(.install(memory), machine.heap)
    return status
  }

  func uninstall(services: borrowing AppletServices) {
    _ = call(services, "uninstall", Machine.Activity()) { machine, instance throws(Interruption) in
      let applet = try machine.object(instance.applet)
      if applet.type.fits(.appletEvent) { _ = try machine.call(Token.uninstall, of: .appletEvent, on: applet) }
      return .success
    } finally: { machine, _ in
      machine.clearIfDeselected()
    }
  }

  // MARK: Selecting

  func flags(services: borrowing AppletServices) -> Module.Flags {
    let heap = Heap(services)
    guard let type = heap.applet?.type else { return [] }
    var flags: Module.Flags = []
    if type.fits(.extendedLength) { flags.insert(.extendedLength) }
    if type.fits(.multiSelectable) { flags.insert(.multiSelectable) }
    return flags
  }

  func select(_ selection: Selection, services: borrowing AppletServices) -> StatusWord {
    let isReselected = MachineServices(services).isReselected(on: selection.channel)
    let activity = Machine.Activity(channel: selection.channel, isSelecting: true, isReselecting: isReselected)
    return call(services, "select", activity) { machine, instance throws(Interruption) in
      let answer = try machine.tell(
        machine.object(instance.applet), of: selection, (Token.select, shared: Token.multiSelect))
      return answer != 0 ? .success : machine.heap.services.applet.refusal(.selectionFailed, "select returned false")
    } finally: { machine, status in
      if status != .success { machine.clearIfDeselected() }
    }
  }

  func deselect(_ selection: Selection, reason: DeselectReason, services: borrowing AppletServices) {
    let activity = Machine.Activity(channel: selection.channel, isReselecting: reason == .reselect)
    _ = call(services, "deselect", activity) { machine, instance throws(Interruption) in
      _ = try machine.tell(
        machine.object(instance.applet), of: selection, (Token.deselect, shared: Token.multiDeselect))
      return .success
    } finally: { machine, _ in
      machine.clearIfDeselected()
    }
  }

  // MARK: Commands

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord {
    guard command.header.nc <= Int16.max else {
      return services.refusal(.wrongLength, "a Java Card applet takes at most \(Int16.max) bytes of data")
    }
    let isReselected = MachineServices(services).isReselected(on: command.channel)
    let activity = Machine.Activity(
      channel: command.channel, isSelecting: command.isSelecting, isReselecting: isReselected)
    let header = command.header
    return command.bytes.withUnsafeBufferPointer { bytes in
      call(services, "command " + Array(bytes.prefix(2)).hex, activity) { machine, instance throws(Interruption) in
        let apdu = try machine.beginExchange(bytes, header, allowsExtendedLength: instance.allowsExtendedLength)
        let arguments: InlineArray = [Int16(bitPattern: instance.applet), Int16(bitPattern: apdu)]
        _ = try machine.call(instance.process, arguments.span)
        return .success
      } finally: { machine, status in
        machine.checkReceiving(endingIn: status)
        let isUnchained = machine.exchange?.pointee.transfer == .setOutgoingNoChaining
        if isUnchained { machine.completeUnchainedReply() }
        let sent = UnsafeBufferPointer(
          start: machine.heap.workspace.reply, count: machine.exchange?.pointee.sentCount ?? 0)
        reply.replace(with: sent.span)
        reply.isUnchained = isUnchained
        machine.observation?.replied(
          to: bytes, with: sent, buffer: machine.exchange?.pointee.buffer.reference, machine.heap)
      }
    }
  }

  func placeOfProcess(services: borrowing AppletServices) -> SourcePlace? {
    let heap = Heap(services)
    return heap.program.source(of: heap.calledInstance()?.process.map { StackPlace(method: $0, next: $0.entry) })
  }

  func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord
  {
    // As in the APDU buffer, a header always has its length byte.
    let bytes = Array(copying: command.bytes) + (command.bytes.count == 4 ? [0] : [])
    guard bytes.count <= Int16.max else {
      return services.refusal(.wrongLength, "a Java Card applet takes at most \(Int16.max) bytes at once")
    }
    var answer: [UInt8]?
    let status = call(services, "personalization", Machine.Activity(channel: command.channel, isManaging: true)) {
      machine, instance throws(Interruption) in
      answer = try machine.personalize(instance, with: bytes)
      guard answer == nil else { return .success }
      return machine.heap.services.applet.refusal(
        .functionNotSupported, "the applet implements neither Application nor Personalization of org.globalplatform")
    }
    if let answer { reply.replace(with: answer.span) }
    return status
  }

  // MARK: Calling the applet

  /// Runs `body` for the instance, and holds it to the rules for how a call ends.
  ///
  /// - Parameter purpose: What a report calls it.
  @inline(__always) func call(
    _ services: borrowing AppletServices, _ purpose: @autoclosure () -> String, _ activity: Machine.Activity,
    _ body: (inout Machine, Workspace.CalledInstance) throws(Interruption) -> StatusWord,
    finally: (inout Machine, StatusWord) -> Void = { _, _ in }
  ) -> StatusWord {
    var machine = Machine(services, activity)
    guard let instance = machine.heap.calledInstance() else { return Self.refuseDamaged(services) }
    machine.act(for: instance.owner, in: instance.context)
    var status: StatusWord
    do {
      status = try body(&machine, instance)
      if machine.abortOpenTransaction() {
        machine.heap.services.applet.report(.transactionLeftOpen)
        status = .unknownFault
      }
    } catch {
      status = machine.answer(toFailure: activity.isManaging)
    }
    finally(&machine, status)
    machine.collectIfRequested()
    machine.observation?.end(.other(purpose()), machine.heap)
    return status
  }

  /// The AID, the privileges and the applet's own parameters, each after its length.
  private static func parameters(of installation: Installation) -> [UInt8] {
    let all = installation.privileges.bytes
    let privileges = all.dropFirst().allSatisfy { $0 == 0 } ? [all[0]] : all
    return [installation.aid.bytes, privileges, installation.parameters].flatMap { [UInt8(clamping: $0.count)] + $0 }
  }

  private static func refuseDamaged(_ services: borrowing AppletServices) -> StatusWord {
    services.refusal(.unknownFault, HeapError.damaged.reason)
  }
}

/// The tokens of the methods that the runtime calls.
enum Token {
  // Of `Applet`.
  static var deselect: Int { 4 }
  static var getShareableInterfaceObject: Int { 5 }
  static var select: Int { 6 }
  static var process: Int { 7 }
  // Of `MultiSelectable`.
  static var multiSelect: Int { 0 }
  static var multiDeselect: Int { 1 }
  // Of `AppletEvent`.
  static var uninstall: Int { 0 }
}
