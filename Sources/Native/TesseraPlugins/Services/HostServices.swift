internal import CTesseraABI
import TesseraISO7816
import TesseraRuntime

/// The functions of `tessera_host`, in the order of `host.h`. A new one goes at the end of both.
func hostServices() -> [Service] {
  [
    Service(\tessera_host.record_length, recordLength),
    Service(\tessera_host.record_read, readRecord),
    Service(\tessera_host.record_write, writeRecord),
    Service(\tessera_host.record_resize, resizeRecord),
    Service(\tessera_host.record_delete, deleteRecord),
    Service(\tessera_host.record_next, nextRecord),
    Service(\tessera_host.begin) { call throws(ServiceError) in try call.services.begin() },
    Service(\tessera_host.commit) { call throws(ServiceError) in try call.services.commit() },
    Service(\tessera_host.abort) { call throws(ServiceError) in try call.services.abort() },
    Service(\tessera_host.transient, failure: 0, transientBlock),
    Service(\tessera_host.random, drawRandom),
    Service(\tessera_host.crypto, CryptoServices.runPlain),
    Service(\tessera_host.log, log),
    Service(\tessera_host.explain, explain),
    Service(\tessera_host.instance_aid, failure: 0, instanceAID),
    Service(\tessera_host.card_uid, failure: 0, cardUID),
    Service(\tessera_host.life_cycle, failure: 0) { .number(UInt32($0.services.lifeCycle.rawValue)) },
    Service(\tessera_host.set_life_cycle, setLifeCycle),
    Service(\tessera_host.extension, failure: 0, findExtension),
  ]
}

private func recordLength(_ call: ServiceCall) throws(ServiceError) {
  let key = try call.key(1)
  let length = try call.require(call.address(2), "the length")
  call.write(number: UInt32(try call.services.record(key.span).count), to: length)
}

private func readRecord(_ call: ServiceCall) throws(ServiceError) {
  let key = try call.key(1)
  let length = try call.require(call.address(5), "the length")
  let bytes = try call.services.readRecord(key.span, at: Int(call.number(2)), capacity: Int(call.number(4)))
  call.write(number: try call.write(bytes, to: call.address(3)), to: length)
}

private func writeRecord(_ call: ServiceCall) throws(ServiceError) {
  let key = try call.key(1)
  let offset = Int(call.number(2))
  let count = call.number(4)
  let options = WriteOptions(rawValue: call.number(5))
  // A length that is wild must be refused before anything is read on its word. A plausible one is checked as usual.
  if count > UInt16.max { try call.services.checkWrite(key.span, at: offset, count: Int(count), options: options) }
  let bytes = try call.bytes(at: call.address(3), count: count, "the data to write")
  try call.services.writeRecord(key.span, at: offset, bytes.span, options: options)
}

private func resizeRecord(_ call: ServiceCall) throws(ServiceError) {
  let key = try call.key(1)
  try call.services.resizeRecord(key.span, to: Int(call.number(2)))
}

private func deleteRecord(_ call: ServiceCall) throws(ServiceError) {
  let key = try call.key(1)
  try call.services.deleteRecord(key.span)
}

private func nextRecord(_ call: ServiceCall) throws(ServiceError) {
  let after = try call.key(1)
  let buffer = try call.require(call.address(2), "the output buffer")
  try call.write(call.services.recordKey(after: after.span) + [0], to: buffer)
}

private func transientBlock(_ call: ServiceCall) throws(ServiceError) -> Service.Result {
  guard let kind = TransientKind(rawValue: call.number(1)) else {
    throw call.services.fail(.misuse, "transient: there is no kind \(call.number(1))")
  }
  return .block(kind)
}

private func drawRandom(_ call: ServiceCall) throws(ServiceError) {
  _ = try call.services.withRandom(Int(call.number(2))) { bytes throws(ServiceError) in
    try call.write(bytes[...], to: call.address(1))
  }
}

private func log(_ call: ServiceCall) throws(ServiceError) {
  let text = try call.text(1, "the text to log")
  call.services.log(String(decoding: text, as: UTF8.self))
}

private func explain(_ call: ServiceCall) throws(ServiceError) {
  call.services.explain(String(decoding: try call.text(1, "the sentence"), as: UTF8.self))
}

private func instanceAID(_ call: ServiceCall) throws(ServiceError) -> Service.Result {
  .number(try call.write(call.services.aid.bytes[...], to: call.address(1)))
}

private func cardUID(_ call: ServiceCall) throws(ServiceError) -> Service.Result {
  .number(try call.write(call.services.uid[...], to: call.address(1)))
}

private func setLifeCycle(_ call: ServiceCall) throws(ServiceError) { try call.services.setLifeCycle(call.number(1)) }

private func findExtension(_ call: ServiceCall) throws(ServiceError) -> Service.Result {
  let name = String(decoding: try call.text(1, "the name"), as: UTF8.self)
  guard let table = ServiceTables.all.extensions[name], !table.hasProvider || call.services.isOffered(extension: name)
  else { return .null }
  return .table(table)
}
