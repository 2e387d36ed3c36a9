internal import CTesseraABI
import TesseraISO7816
import TesseraRuntime

/// The C face of ``AppletHost``: each entry checks its pointers, and calls the service of the same name.
enum HostTable {
  static let textLimit: Int = 1024

  nonisolated(unsafe) static let shared: UnsafePointer<tessera_host> = {
    var table: tessera_host = tessera_host()
    table.size = abiSize(of: tessera_host.self)
    table.abi_version = Library.abiVersion
    addRecords(to: &table)
    addTransactions(to: &table)
    addCrypto(to: &table)
    addInstance(to: &table)
    addText(to: &table)
    return immortal(table)
  }()

  /// A copy that is never changed or freed.
  static func immortal<Table>(_ table: Table) -> UnsafePointer<Table> {
    let pointer: UnsafeMutablePointer<Table> = .allocate(capacity: 1)
    pointer.initialize(to: table)
    return UnsafePointer(pointer)
  }

  private static func addRecords(to table: inout tessera_host) {
    table.record_length = { handle, key, length in
      serve(handle) { host throws(ServiceError) in
        let key: UnsafeBufferPointer<UInt8> = try host.key(key)
        try host.require(length, "the length").pointee = UInt32(try host.record(key.span).count)
      }
    }
    table.record_read = { handle, key, offset, buffer, capacity, length in
      serve(handle) { host throws(ServiceError) in
        let (key, length) = try (host.key(key), host.require(length, "the length"))
        length.pointee = try host.copy(host.readRecord(key.span, at: offset, capacity: capacity), to: buffer)
      }
    }
    table.record_write = { handle, key, offset, bytes, length, flags in
      serve(handle) { host throws(ServiceError) in
        let (key, bytes) = try (host.key(key), host.buffer(bytes, length, "the data to write"))
        try host.writeRecord(key.span, at: Int(offset), bytes.span, options: AppletHost.WriteOptions(rawValue: flags))
      }
    }
    table.record_resize = { handle, key, length in
      serve(handle) { host throws(ServiceError) in
        let key: UnsafeBufferPointer<UInt8> = try host.key(key)
        try host.resizeRecord(key.span, to: Int(length))
      }
    }
    table.record_delete = { handle, key in
      serve(handle) { host throws(ServiceError) in
        let key: UnsafeBufferPointer<UInt8> = try host.key(key)
        try host.deleteRecord(key.span)
      }
    }
    table.record_next = { handle, after, key in
      serve(handle) { host throws(ServiceError) in
        let (after, key) = try (host.key(after), host.require(key, "the output buffer"))
        key[Int(try host.copy(host.recordKey(after: after.span)[...], to: key))] = 0
      }
    }
  }

  private static func addTransactions(to table: inout tessera_host) {
    table.begin = { serve($0) { host throws(ServiceError) in try host.begin() } }
    table.commit = { serve($0) { host throws(ServiceError) in try host.commit() } }
    table.abort = { serve($0) { host throws(ServiceError) in try host.abort() } }
  }

  private static func addCrypto(to table: inout tessera_host) {
    table.random = { handle, buffer, length in
      serve(handle) { host throws(ServiceError) in
        if length > 0 { _ = try host.require(buffer, "the output buffer") }
        try host.copy(host.random(Int(length))[...], to: buffer)
      }
    }
    table.crypto = { handle, request in
      serve(handle) { host throws(ServiceError) in
        let request: UnsafeMutablePointer<tessera_crypto> = try host.require(request, "the crypto request")
        guard request.pointee.size >= CryptoRequest.minimumSize else {
          throw host.fail(.misuse, "crypto: the request's size must be sizeof(tessera_crypto)")
        }
        let fields: tessera_crypto = request.pointee
        let output: [UInt8] = try CryptoRequest(
          operation: fields.operation, algorithm: fields.algorithm,
          key: Array(host.buffer(fields.key, fields.key_length, "the key")),
          input: Array(host.buffer(fields.input, fields.input_length, "the input")),
          parameter: Array(host.buffer(fields.parameter, fields.parameter_length, "the parameter"))
        ).run(on: &host, capacity: fields.output_capacity)
        request.pointee.output_length = try host.copy(output[...], to: fields.output)
      }
    }
  }

  private static func addInstance(to table: inout tessera_host) {
    table.transient = { handle, kind in
      serve(handle, else: nil) { host throws(ServiceError) in
        host.transientMemory(try host.transientKind(kind))
      }
    }
    table.instance_aid = { handle, buffer in
      serve(handle, else: 0) { host throws(ServiceError) in try host.copy(host.aid.bytes[...], to: buffer) }
    }
    table.card_uid = { handle, buffer in
      serve(handle, else: 0) { host throws(ServiceError) in try host.copy(host.card.uid[...], to: buffer) }
    }
    table.life_cycle = { serve($0, else: 0) { UInt32($0.card.registry[$0.current].lifeCycle.rawValue) } }
    table.set_life_cycle = { handle, state in
      serve(handle) { host throws(ServiceError) in try host.setOwnLifeCycle(state) }
    }
    table.extension = { handle, name in
      serve(handle, else: nil) { host throws(ServiceError) in
        let name: String = String(
          decoding: try host.string(name, limit: HostTable.textLimit, "the name"), as: UTF8.self)
        guard host.isOffered(extension: name) else { return nil }
        return [
          BrokerExtension.name: BrokerExtension.table, SecureChannelExtension.name: SecureChannelExtension.table,
        ][name]
      }
    }
  }

  private static func addText(to table: inout tessera_host) {
    table.log = { handle, text in
      serve(handle) { host throws(ServiceError) in
        let bytes: UnsafeBufferPointer<UInt8> = try host.string(text, limit: HostTable.textLimit, "the text to log")
        host.log(String(decoding: bytes, as: UTF8.self))
      }
    }
    table.explain = { handle, text in
      serve(handle) { host throws(ServiceError) in
        host.explain(String(decoding: try host.string(text, limit: HostTable.textLimit, "the sentence"), as: UTF8.self))
      }
    }
  }
}
