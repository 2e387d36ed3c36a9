internal import CTesseraABI
internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime

/// A module of a plugin that runs in a worker: each requirement becomes a message, and the worker's calls of services
/// are answered until the callback returns.
struct IsolatedApplet: AppletWithHooks, @unchecked Sendable {
  let library: IsolatedLibrary
  let index: Int
  /// Its pointers are the worker's. They say only which callbacks it has.
  let module: tessera_module
  let hooks: [Hook]

  func install(_ installation: Installation, services: borrowing AppletServices) -> StatusWord {
    guard module.install != nil else { return .success }
    let parts: [[UInt8]] = [installation.aid.bytes, installation.parameters]
    return run(tessera_message_install, installation.privileges.rawValue, parts, during: "install", services).status
  }

  func uninstall(services: borrowing AppletServices) {
    if module.uninstall != nil { _ = run(tessera_message_uninstall, 0, [], during: "uninstall", services) }
  }

  func select(_ selection: Selection, services: borrowing AppletServices) -> StatusWord {
    guard module.select != nil else { return .success }
    return run(
      tessera_message_select, 0, [rawBytes(of: tessera_selection(selection, reason: nil))], during: "select", services
    ).status
  }

  func deselect(_ selection: Selection, reason: DeselectReason, services: borrowing AppletServices) {
    guard module.deselect != nil else { return }
    _ = run(
      tessera_message_deselect, 0, [rawBytes(of: tessera_selection(selection, reason: reason))], during: "deselect",
      services)
  }

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord {
    send(command, as: tessera_message_process, reply: &reply, services: services)
  }

  func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord
  {
    guard module.personalize != nil else { return refusePersonalization(services) }
    return send(command, as: tessera_message_personalize, reply: &reply, services: services)
  }

  func upgrade(from dataVersion: UInt32, services: borrowing AppletServices) -> StatusWord {
    guard module.upgrade != nil else { return refuseUpgrade(from: dataVersion, services) }
    return run(tessera_message_upgrade, dataVersion, [], during: "upgrade", services).status
  }

  func call(_ hook: Hook, packed arguments: [UInt8], value: inout ReplyBuffer, services: borrowing AppletServices)
    -> StatusWord
  {
    run(tessera_message_hook, UInt32(hook.index), [hook.kinds, arguments], during: "hook \(hook.name)", services)
      .fill(&value)
  }

  private func send(
    _ command: AppletCommand, as type: tessera_message_type, reply: inout ReplyBuffer,
    services: borrowing AppletServices
  ) -> StatusWord {
    let (raw, offset): ([UInt8], Int) = (Array(copying: command.bytes), command.dataRange.lowerBound)
    return run(
      type, UInt32(offset), [rawBytes(of: tessera_command(command, at: nil)), raw],
      during: "command " + raw.prefix(40).hex + (raw.count > 40 ? "..." : ""), services
    ).fill(&reply)
  }

  private struct Outcome {
    let status: StatusWord
    var data: [UInt8] = []
    var hasOverflowed: Bool = false

    func fill(_ reply: inout ReplyBuffer) -> StatusWord {
      reply.replace(with: data.span)
      if hasOverflowed { reply.count = .max }
      return status
    }
  }

  /// Runs a callback in the instance's worker, which is started if need be. `activity` is what a crash calls it.
  private func run(
    _ type: tessera_message_type, _ number: UInt32, _ parts: [[UInt8]], during activity: @autoclosure () -> String,
    _ services: borrowing AppletServices
  ) -> Outcome {
    // A module whose globals are RAM has a worker for each instance, which lasts only while the card has power.
    let key: WorkerKey =
      module.flags & TESSERA_MODULE_GLOBALS_ARE_RAM == 0 ? .library(library.identity) : .ram(services.aid)
    let worker: WorkerProcess
    do throws(TesseraError) {
      if let running = services[worker: key] as? WorkerProcess {
        worker = running
      } else {
        worker = try library.worker(asNewProcess: services.takeNeedForNewProcess())
        services[worker: key] = worker
      }
    } catch {
      let failure = WorkerFailure("could not be started again: \(error.reason)")
      return crash(failure, during: activity(), output: [], services)
    }
    do throws(WorkerFailure) {
      let isNewTurn = exchange(&worker.lastTurn, with: services.turn) != services.turn
      let numbers = [
        UInt32(index) | (isNewTurn ? TESSERA_NEW_TURN : 0), UInt32(truncatingIfNeeded: services.callNumber), number,
      ]
      let ownParts = (parts + [[], []]).prefix(2)
      worker.startDeadline()
      let watch = services.watch
      var log: ServiceLog?
      if let watch {
        try worker.follow(watch, of: library.instrumentation)
        log = MachineServices(services).codeObservers.lazy.compactMap { $0 as? ServiceLog }.first
        log?.entry = try Backtrace(
          asking: worker, WorkerMessage(tessera_message_entry, [UInt32(index)]), lines: library.sourceLines)
      }
      try worker.send(WorkerMessage(type, numbers, ownParts + [ServiceTables.all.host.description]))
      var callback = WorkerCallback(worker, trail: watch?.trail, log: log.map { ($0, library.sourceLines) })
      let end = try callback.finish(services: services)
      if !callback.discoveries.isEmpty, let trail = watch?.trail {
        library.add(callback.discoveries, to: trail)
      }
      for line in worker.takeOutput() { services.notePrinted(line) }
      return Outcome(
        status: StatusWord(rawValue: UInt16(truncatingIfNeeded: end.numbers[0])), data: end.parts[0],
        hasOverflowed: end.numbers[1] > ReplyBuffer.capacity)
    } catch {
      services[worker: key] = nil
      return crash(error, during: activity(), output: worker.takeOutput(), services)
    }
  }

  private func crash(
    _ failure: WorkerFailure, during activity: String, output: [String], _ services: borrowing AppletServices
  ) -> Outcome {
    let report = WorkerFailure.reported(in: output)
    let failure = report?.failure ?? failure
    let (output, source) = library.sourceLines.annotate(Array(output.dropFirst(report?.line ?? 0)))
    services.noteCrash(
      PluginCrash(
        plugin: library.path, instance: services.aid, activity: activity, cause: failure.cause, kind: failure.kind,
        output: output, source: source))
    return Outcome(status: .unknownFault)
  }
}

extension Module {
  /// Whether it is an isolated plugin's, which may read the real time.
  package var mayReadClock: Bool { (applet as? IsolatedApplet)?.library.instrumentation.mayReadClock == true }
}
