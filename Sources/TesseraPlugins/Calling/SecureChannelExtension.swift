internal import CTesseraABI
import TesseraISO7816
import TesseraRuntime

/// The C face of the secure channel. Its provider answers each function with a response APDU.
package enum SecureChannelExtension {
  package enum Function: UInt32 {
    /// Takes a command.
    case authenticate
    /// Takes nothing, and answers one byte.
    case level
    /// Takes a command.
    case unwrap
    /// Takes a response.
    case wrap
  }

  package static let name: String = TESSERA_SECURE_CHANNEL

  nonisolated(unsafe) static let table: UnsafeRawPointer = {
    var table: tessera_secure_channel = tessera_secure_channel()
    table.size = abiSize(of: tessera_secure_channel.self)
    table.authenticate = { handle, raw, length, response in
      relay(.authenticate, handle, into: response) { host, _ throws(ServiceError) in
        Array(try host.buffer(raw, length, "the command"))
      }
    }
    table.unwrap = { handle, raw, length, response in
      relay(.unwrap, handle, into: response) { host, _ throws(ServiceError) in
        Array(try host.buffer(raw, length, "the command"))
      }
    }
    table.wrap = { handle, status, response in
      relay(.wrap, handle, into: response) { host, response throws(ServiceError) in
        guard response.length <= response.capacity else {
          throw host.fail(.misuse, "wrap: the response has overflowed")
        }
        return try host.buffer(response.data, response.length, "the response data") + status.bigEndianBytes
      }
    }
    table.level = { handle in
      serve(handle, else: 0) { host throws(ServiceError) in
        UInt32(
          try host.callExtension(SecureChannelExtension.name, function: Function.level.rawValue, input: []).first ?? 0)
      }
    }
    return UnsafeRawPointer(HostTable.immortal(table))
  }()
}

private func relay(
  _ function: SecureChannelExtension.Function, _ handle: UnsafePointer<tessera_instance>?,
  into response: UnsafeMutablePointer<tessera_response>?,
  input: (inout AppletHost, tessera_response) throws(ServiceError) -> [UInt8]
) -> tessera_status {
  serve(handle, else: StatusWord.unknownFault.rawValue) { host throws(ServiceError) in
    let response: UnsafeMutablePointer<tessera_response> = try host.require(response, "the response")
    let output: [UInt8] = try host.callExtension(
      SecureChannelExtension.name, function: function.rawValue, input: input(&host, response.pointee))
    guard let answer = try? ResponseAPDU(bytes: output), answer.data.count <= response.pointee.capacity else {
      throw host.fail(.misuse, "secure channel: the result does not fit its buffer")
    }
    response.pointee.length = try host.copy(answer.data[...], to: response.pointee.data)
    return answer.status.rawValue
  }
}
