internal import CTesseraABI
import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// The functions of `tessera_host`, in the order of `host.h`. A new one goes at the end of both.
func hostServices() -> [Service] {
  [
    Service(\tessera_host.record_length) { call throws(ServiceError) in
      let key = try call.key(1)
      let length = try call.require(call.address(2), "the length")
      call.write(number: UInt32(try call.services.record(key.span).count), to: length)
    },
    Service(\tessera_host.record_read) { call throws(ServiceError) in
      let key = try call.key(1)
      let length = try call.require(call.address(5), "the length")
      let bytes = try call.services.readRecord(key.span, at: Int(call.number(2)), capacity: Int(call.number(4)))
      call.use?.offset = Int(call.number(2))
      call.use?.output = Array(bytes)
      call.write(number: try call.write(bytes, to: call.address(3)), to: length)
    },
    Service(\tessera_host.record_write) { call throws(ServiceError) in
      let key = try call.key(1)
      let offset = Int(call.number(2))
      let count = call.number(4)
      let options = WriteOptions(rawValue: call.number(5))
      // A length that is wild must be refused before anything is read on its word. A plausible one is checked as usual.
      if count > UInt16.max { try call.services.checkWrite(key.span, at: offset, count: Int(count), options: options) }
      let bytes = try call.bytes(at: call.address(3), count: count, "the data to write")
      call.use?.offset = offset
      call.use?.input = Array(bytes)
      try call.services.writeRecord(key.span, at: offset, bytes.span, options: options)
    },
    Service(\tessera_host.record_resize) { call throws(ServiceError) in
      let key = try call.key(1)
      try call.services.resizeRecord(key.span, to: Int(call.number(2)))
    },
    Service(\tessera_host.record_delete) { call throws(ServiceError) in
      let key = try call.key(1)
      try call.services.deleteRecord(key.span)
    },
    Service(\tessera_host.record_next) { call throws(ServiceError) in
      let after = try call.key(1)
      let buffer = try call.require(call.address(2), "the output buffer")
      try call.write(call.services.recordKey(after: after.span) + [0], to: buffer)
    },
    Service(\tessera_host.begin) { call throws(ServiceError) in try call.services.begin() },
    Service(\tessera_host.commit) { call throws(ServiceError) in try call.services.commit() },
    Service(\tessera_host.abort) { call throws(ServiceError) in try call.services.abort() },
    Service(\tessera_host.transient, failure: 0) { call throws(ServiceError) in
      guard let kind = TransientKind(rawValue: call.number(1)) else {
        throw call.services.fail(.misuse, "transient: there is no kind \(call.number(1))")
      }
      return .block(kind)
    },
    Service(\tessera_host.random) { call throws(ServiceError) in
      _ = try call.services.withRandom(Int(call.number(2))) { bytes throws(ServiceError) in
        call.trail?.work += Effort.random(bytes.count)
        call.use?.output = bytes
        return try call.write(bytes[...], to: call.address(1))
      }
    },
    Service(\tessera_host.crypto, CryptoServices.runPlain),
    Service(\tessera_host.log) { call throws(ServiceError) in
      let text = try call.text(1, "the text to log")
      call.services.log(String(decoding: text, as: UTF8.self))
    },
    Service(\tessera_host.explain) { call throws(ServiceError) in
      call.services.explain(String(decoding: try call.text(1, "the sentence"), as: UTF8.self))
    },
    Service(\tessera_host.instance_aid, failure: 0) { call throws(ServiceError) in
      .number(try call.write(call.services.aid.bytes[...], to: call.address(1)))
    },
    Service(\tessera_host.card_uid, failure: 0) { call throws(ServiceError) in
      .number(try call.write(call.services.uid[...], to: call.address(1)))
    },
    Service(\tessera_host.life_cycle, failure: 0) { .number(UInt32($0.services.lifeCycle.rawValue)) },
    Service(\tessera_host.set_life_cycle) { call throws(ServiceError) in
      try call.services.setLifeCycle(call.number(1))
    },
    Service(\tessera_host.extension, failure: 0) { call throws(ServiceError) in
      let name = String(decoding: try call.text(1, "the name"), as: UTF8.self)
      guard let table = ServiceTables.all.extensions[name],
        !table.hasProvider || call.services.isOffered(extension: name)
      else { return .null }
      return .table(table)
    },
  ]
}
