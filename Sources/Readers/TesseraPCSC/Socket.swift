import Glibc
import TesseraISO7816
import TesseraSupport

/// A stream socket, closed when it is released.
package final class Socket {
  let descriptor: Int32
  private var isTCP: Bool = false

  private init(descriptor: Int32) { self.descriptor = descriptor }

  private convenience init(family: Int32) throws(TesseraError) {
    let descriptor: Int32 = socket(family, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    guard descriptor >= 0 else { throw .system(SystemError(), "cannot make a socket") }
    self.init(descriptor: descriptor)
  }

  deinit { close(descriptor) }

  /// Listens at a path that only the user can open. A socket that a dead server left there is replaced.
  package static func listening(at path: String) throws(TesseraError) -> Socket {
    var status: stat = stat()
    if lstat(path.forSystem, &status) == 0 {
      guard status.st_mode & S_IFMT == S_IFSOCK else {
        throw .invalid(.pathInUse, "\(path) exists, and is not a socket")
      }
      guard try Socket(family: AF_UNIX).withAddress(path, connect) != 0, errno == ECONNREFUSED else {
        throw .invalid(.pathInUse, "\(path) is in use by another server")
      }
      unlink(path.forSystem)
    }
    let socket: Socket = try Socket(family: AF_UNIX)
    // On Linux the file that bind makes takes the socket's mode, so there is no moment at which others could open it.
    guard fchmod(socket.descriptor, S_IRUSR | S_IWUSR) == 0, try socket.withAddress(path, bind) == 0,
      listen(socket.descriptor, 16) == 0
    else { throw .system(SystemError(), "cannot listen at \(path)") }
    return socket
  }

  /// Nil if nothing listens there now. A host that cannot be resolved throws.
  package static func connected(host: String, port: UInt16) throws(TesseraError) -> Socket? {
    var hints: addrinfo = addrinfo()
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    var list: UnsafeMutablePointer<addrinfo>?
    let result: Int32 = getaddrinfo(host, String(port), &hints, &list)
    guard result == 0, let first = list else {
      throw .invalid(
        .notFound, "cannot find the host \(host): \(String(cString: gai_strerror(result)).lowercased())")
    }
    defer { freeaddrinfo(first) }
    for address in sequence(first: first, next: { $0.pointee.ai_next }) {
      guard let socket = try? Socket(family: address.pointee.ai_family) else { continue }
      var patience: timeval = timeval(tv_sec: 2, tv_usec: 0)
      setsockopt(socket.descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, socklen_t(MemoryLayout<timeval>.size))
      socket.isTCP = true
      if connect(socket.descriptor, address.pointee.ai_addr, address.pointee.ai_addrlen) == 0 { return socket }
    }
    return nil
  }

  func accepted() -> Socket? {
    let descriptor: Int32 = accept(descriptor, nil, nil)
    guard descriptor >= 0 else { return nil }
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
    return Socket(descriptor: descriptor)
  }

  /// What has arrived, without waiting. Nil once the other side has gone.
  func receive() -> [UInt8]? {
    var bytes: [UInt8] = [UInt8](repeating: 0, count: 4096)
    let count: Int = recv(descriptor, &bytes, bytes.count, Int32(MSG_DONTWAIT))
    guard count > 0 else { return count < 0 && (errno == EAGAIN || errno == EINTR) ? [] : nil }
    // vpcd sends a length and a body apart, and holds the body until the length is acknowledged: 40 ms, without this.
    var isOn: Int32 = 1
    if isTCP { setsockopt(descriptor, Int32(IPPROTO_TCP), TCP_QUICKACK, &isOn, socklen_t(MemoryLayout<Int32>.size)) }
    return Array(bytes.prefix(count))
  }

  /// How many bytes were taken, without waiting. Nil once the other side has gone.
  func send(_ bytes: ArraySlice<UInt8>) -> Int? {
    let count: Int = bytes.withUnsafeBytes {
      Glibc.send(descriptor, $0.baseAddress, $0.count, Int32(MSG_DONTWAIT | MSG_NOSIGNAL))
    }
    return count >= 0 ? count : (errno == EAGAIN || errno == EINTR ? 0 : nil)
  }

  private func withAddress(_ path: String, _ call: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32)
    throws(TesseraError) -> Int32
  {
    var address: sockaddr_un = sockaddr_un()
    let limit: Int = MemoryLayout.size(ofValue: address.sun_path) - 1
    let bytes = path.forSystem.dropLast().map(UInt8.init(truncatingIfNeeded:))
    guard bytes.count <= limit else {
      throw .invalid(.overLimit, "\(path): a socket's path has at most \(limit) bytes")
    }
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: bytes) }
    return withUnsafeBytes(of: address) {
      call(descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
    }
  }
}
