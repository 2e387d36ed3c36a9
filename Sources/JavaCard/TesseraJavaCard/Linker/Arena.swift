/// Owns the memory of linked classes, methods and instructions, and frees it all together.
///
/// They are reached through plain pointers because the interpreter uses several in each call, and counting references to
/// them took more time than the call did. Whatever has such a pointer must hold the arena too, or a package that does.
/// An arena is filled by one thread, and shared only after that.
final class Arena: @unchecked Sendable {
  private var releases: [() -> Void] = []

  deinit { for release in releases { release() } }

  func place<Value>(_ value: Value) -> UnsafeMutablePointer<Value> { place(contentsOf: [value]) }

  func place<Value>(contentsOf values: [Value]) -> UnsafeMutablePointer<Value> {
    let count = values.count
    let pointer = UnsafeMutablePointer<Value>.allocate(capacity: count)
    pointer.initialize(from: values, count: count)
    releases.append { pointer.deinitialize(count: count).deallocate() }
    return pointer
  }
}
