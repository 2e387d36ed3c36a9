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

  func install(_ installation: Installation, host: inout AppletHost) -> StatusWord {
    guard module.install != nil else { return .success }
    let parts: [[UInt8]] = [installation.aid.bytes, installation.parameters]
    return run(tessera_message_install, installation.privileges.rawValue, parts, during: "install", &host).status
  }

  func uninstall(host: inout AppletHost) {
    if module.uninstall != nil { _ = run(tessera_message_uninstall, 0, [], during: "uninstall", &host) }
  }

  func select(_ selection: Selection, host: inout AppletHost) -> StatusWord {
    guard module.select != nil else { return .success }
    return run(
      tessera_message_select, 0, [rawBytes(of: tessera_selection(selection, reason: nil))], during: "select", &host
    ).status
  }

  func deselect(_ selection: Selection, reason: DeselectReason, host: inout AppletHost) {
    guard module.deselect != nil else { return }
    _ = run(
      tessera_message_deselect, 0, [rawBytes(of: tessera_selection(selection, reason: reason))], during: "deselect",
      &host)
  }

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    send(command, as: tessera_message_process, reply: &reply, host: &host)
  }

  func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    guard module.personalize != nil else { return host.refusePersonalization() }
    return send(command, as: tessera_message_personalize, reply: &reply, host: &host)
  }

  func upgrade(from dataVersion: UInt32, host: inout AppletHost) -> StatusWord {
    guard module.upgrade != nil else { return host.refuseUpgrade(from: dataVersion) }
    return run(tessera_message_upgrade, dataVersion, [], during: "upgrade", &host).status
  }

  func call(_ hook: Hook, packed arguments: [UInt8], value: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    run(tessera_message_hook, UInt32(hook.index), [hook.kinds, arguments], during: "hook \(hook.name)", &host)
      .fill(&value)
  }

  private func send(
    _ command: AppletCommand, as type: tessera_message_type, reply: inout ReplyBuffer, host: inout AppletHost
  ) -> StatusWord {
    let (raw, offset): ([UInt8], Int) = (Array(copying: command.bytes), command.header.dataRange.lowerBound)
    return run(
      type, UInt32(offset), [rawBytes(of: tessera_command(command, at: nil)), raw],
      during: "command " + raw.prefix(40).hex + (raw.count > 40 ? "..." : ""), &host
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

  private func run(
    _ type: tessera_message_type, _ number: UInt32, _ parts: [[UInt8]], during activity: @autoclosure () -> String,
    _ host: inout AppletHost
  )
    -> Outcome
  {
    // A module whose globals are RAM has a worker for each instance, which lasts only while the card has power.
    let key: ProcessKey =
      module.flags & TESSERA_MODULE_GLOBALS_ARE_RAM == 0 ? .library(library.identity) : .ram(host.aid)
    let worker: WorkerProcess
    do throws(TesseraError) {
      if let running = host.processes[key] as? WorkerProcess {
        worker = running
      } else {
        worker = try library.worker()
        host.processes[key] = worker
      }
    } catch {
      host.crash(in: library.path, during: activity(), cause: "could not be started again: \(error.reason)", output: [])
      return Outcome(status: .unknownFault)
    }
    do throws(WorkerFailure) {
      worker.startDeadline()
      try worker.send(WorkerMessage(type, [UInt32(index), UInt32(truncatingIfNeeded: host.callCount), number], parts))
      var message: WorkerMessage = try worker.receive()
      while message.type != tessera_message_returned {
        if let answer = try host.answer(message) { try worker.send(answer) }
        message = try worker.receive()
      }
      try host.takeTransientMemory(from: message)
      for line in worker.takeOutput() { host.notePrinted(line) }
      return Outcome(
        status: StatusWord(rawValue: UInt16(truncatingIfNeeded: message.numbers[0])), data: message.parts[0],
        hasOverflowed: message.numbers[1] > ReplyBuffer.capacity)
    } catch {
      host.processes[key] = nil
      host.crash(in: library.path, during: activity(), cause: error.cause, output: worker.takeOutput())
      return Outcome(status: .unknownFault)
    }
  }
}
